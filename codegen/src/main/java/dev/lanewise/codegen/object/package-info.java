/** ELF objects and assembly files. */
package dev.lanewise.codegen.object;

/** Machine code and its relocations. */
package dev.lanewise.codegen;

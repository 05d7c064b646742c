/** Reads and prints the IR as LLVM's text. */
package dev.lanewise.core.text;

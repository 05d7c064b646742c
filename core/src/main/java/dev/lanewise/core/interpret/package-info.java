/** The interpreter that defines the IR. */
package dev.lanewise.core.interpret;

/** Results, and the reasons for which a stage refuses its input. */
package dev.lanewise.core;

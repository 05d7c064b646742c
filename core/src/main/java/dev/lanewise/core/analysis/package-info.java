/** Dominators, loops and known bits, for the IR and for plans alike. */
@Unstable
package dev.lanewise.core.analysis;

import dev.lanewise.core.Unstable;

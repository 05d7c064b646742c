/** A plan: the graph of recipes that the vectorizer's passes edit. */
@Unstable
package dev.lanewise.vplan;

import dev.lanewise.core.Unstable;

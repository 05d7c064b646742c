/** What the vectorizer asks of a machine. */
package dev.lanewise.core.target;

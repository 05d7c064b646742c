/** The vectorizer as a library. Start at {@link dev.lanewise.api.Lanewise}. */
package dev.lanewise.api;

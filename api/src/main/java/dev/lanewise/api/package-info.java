/** The vectorizer as a library. Start at {@link dev.lanewise.api.Target}. */
package dev.lanewise.api;

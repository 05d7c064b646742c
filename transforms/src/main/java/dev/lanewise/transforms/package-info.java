/** The vectorizer's options, results and remarks. */
package dev.lanewise.transforms;

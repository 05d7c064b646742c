package dev.lanewise.transforms;

/** How the iterations that do not fill a vector are run. */
public enum TailStyle {
    /** The original loop runs them. */
    SCALAR,
    /** A loop of narrower vectors runs most of them, and the original loop the rest. */
    EPILOGUE,
    /** One more vector runs them under a mask of active lanes. */
    MASKED,
    /** There is no tail: each run of the one loop works out how many lanes it uses. */
    EXPLICIT_LENGTH
}

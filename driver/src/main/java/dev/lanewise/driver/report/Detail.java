package dev.lanewise.driver.report;

/** What a {@link Finding} may hold besides its verdict and its code. */
public enum Detail {
    SOURCE,
    /** The text of the IR and of the plan after each stage. */
    STAGES,
    /** The table of costs as text. Its figures come with any detail of a plan. */
    COST_TABLE,
    GRAPHVIZ,
    DIAGRAM
}

package dev.lanewise.driver.report;

/** What a {@link Finding} may hold besides its verdict. */
public enum Detail {
    SOURCE,
    /** The text of the IR after each stage that makes some. */
    IR,
    /** The text of the plan after each pass. */
    PLANS,
    /** The table of costs as text. Its figures come with any detail of a plan. */
    COST_TABLE,
    GRAPHVIZ,
    DIAGRAM,
    /** The code of the function around a loop of LLVM IR. A kernel always comes with its code. */
    MACHINE_CODE
}

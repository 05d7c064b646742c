package dev.lanewise.driver.loops;

/** Typical faults of a vectorizer, each a change to one place in a class. */
enum Fault {
    TRIP_COUNT_OFF_BY_ONE(
            "core.evolution.TripCount",
            "algebra.binary(BinaryOp.ADD, slack, rate)",
            "algebra.binary(BinaryOp.ADD, slack, rate + 1)"),
    NO_OVERLAP_CHECK(
            "transforms.order.MemoryOrder",
            "if (!dependences.safeLanes().isConstant())",
            "if (false)"),
    TAIL_MASK_TOO_LONG(
            "transforms.stage.StageCopier", "out.binary(ADD, last, 1)", "out.binary(ADD, last, 2)"),
    SIGNED_FOR_UNSIGNED(
            "core.bytecode.Operators",
            "extendLowBits(Scalar.I16, CastOp.ZEXT, Scalar.I32)",
            "extendLowBits(Scalar.I16, CastOp.SEXT, Scalar.I32)"),
    NO_SHIFT_MASK(
            "core.bytecode.Operators", "ir.binary(BinaryOp.AND, count, type.bits() - 1)", "count"),
    REORDERED_REAL_SUM("core.carried.Reductions", "ordered |= !reorders;", ""),
    WRONG_IDENTITY("core.ir.BinaryOp", "case SMAX -> type.signedMin();", "case SMAX -> 0;"),
    NO_GATHER_BOUNDS_CHECK(
            "transforms.prepare.TripCounting",
            "if (!trips.isBounded()) {",
            """
            exits().stream()
                    .filter(it -> Graphs.postorder(List.of(it), PlanValue::operands).stream()
                            .anyMatch(test -> test.op() instanceof Compare(var relation, _, _)
                                    && relation.domain() == Relation.Domain.UNSIGNED))
                    .forEach(PlanValue::remove);
            if (!trips.isBounded()) {
            """),
    OLD_VALUES_STORED_IN_MASKED_LANES(
            "transforms.stage.StageCopier",
            "yield out.emit(stage.isMasked()",
            """
            if (bound instanceof Store(var at, var data, PlanValue mask) && mask != null && !stage.isMasked()) {
                bound = new Store<>(at, out.select(mask, data, out.load(data.type(), at)), null);
            }
            yield out.emit(stage.isMasked()
            """),
    NARROWED_TOO_FAR(
            "core.analysis.DemandedBits",
            "case LSHR -> counted ? bits << constant : ALL;",
            "case LSHR -> counted ? bits : ALL;");

    /** Within {@code dev.lanewise}; the first part names the module. */
    final String className;

    final String right;
    final String wrong;

    Fault(String className, String right, String wrong) {
        this.className = className;
        this.right = right;
        this.wrong = wrong;
    }
}

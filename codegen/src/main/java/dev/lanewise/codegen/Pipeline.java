package dev.lanewise.codegen;

import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.codegen.target.Target;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;

/** The stages that every target shares, and the answers that they give the vectorizer. */
record Pipeline<R extends Row>(Target<R> target) implements Backend, TargetTransformInfo {
    @Override
    public Outcome<MachineCode> compile(Function function, boolean verify) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Estimate estimate(Function function) {
        throw new UnsupportedOperationException();
    }

    @Override
    public TargetTransformInfo tti() {
        return this;
    }

    @Override
    public String name() {
        return target.name();
    }

    @Override
    public int vectorBits(boolean scalable) {
        return target.legality().registerBits(scalable);
    }

    @Override
    public int expectedVScale() {
        return target.expectedVScale();
    }

    @Override
    public RegisterClass registerClassOf(Type type) {
        return target.storageOf(type).registerClass();
    }

    @Override
    public int registerCount(RegisterClass registerClass) {
        return RegisterFile.only(registerClass, target.registers().allocatable()).size();
    }

    @Override
    public <V extends Node<V>> boolean supports(Op<V> op) {
        return target.supports(op);
    }

    @Override
    public boolean foldsScaledIndex(Vector accessed, int scale) {
        return target.foldsScaledIndex(accessed, scale);
    }
}

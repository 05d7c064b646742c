package dev.lanewise.codegen.x86;

import static dev.lanewise.core.ir.BinaryOp.*;
import static dev.lanewise.core.ir.CastOp.*;
import static dev.lanewise.core.ir.Relation.*;
import static dev.lanewise.core.ir.Type.Scalar.*;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.AnyLane;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.Gather;
import dev.lanewise.core.ir.Op.InsertLane;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Reduce;
import dev.lanewise.core.ir.Op.Scatter;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Op.Splice;
import dev.lanewise.core.ir.Op.StepVector;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.testing.Tool;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Combinations of operations that the selector takes together. Each must become the instruction
 * that it names on one target, and compute what the interpreter does on all.
 */
class PatternsTest {
    private static final String SSE = "x86-64-v2";
    private static final String AVX2 = "x86-64-v3";
    private static final String AVX512 = "x86-64-v4";
    private static final String ZEN5 = "znver5";

    private interface Body extends java.util.function.Function<Sample, Value> {}

    /** The expected text is a regular expression, to be found in the assembly. */
    private record Case(String target, String expected, Body body) {}

    private static final List<Case> SCALARS =
            List.of(
                    new Case(
                            SSE,
                            "lea .* \\+ 8\\*",
                            s -> s.add(s.input(I64), s.add(s.n(), s.binary(SHL, s.input(I64), 3)))),
                    new Case(SSE, "add e.., dword ptr", s -> s.add(s.input(I32), s.input(I32))),
                    new Case(
                            SSE,
                            "test .*, 12\\s+cmov",
                            s ->
                                    s.select(
                                            s.compare(EQ, s.binary(AND, s.input(I32), 12), 0),
                                            s.n(),
                                            s.i64(7))),
                    new Case(
                            SSE,
                            "shl .*, cl",
                            s -> s.binary(SHL, s.input(I32), s.binary(AND, s.input(I32), 31))),
                    new Case(AVX2, "andn", s -> s.and(s.input(I64), s.not(s.input(I64)))),
                    new Case(SSE, "movsx r.., byte ptr", s -> s.cast(SEXT, s.input(I8), I64)),
                    new Case(
                            SSE,
                            "setp",
                            s ->
                                    s.select(
                                            s.compare(FOEQ, s.input(F32), s.input(F32)),
                                            s.n(),
                                            s.i64(7))),
                    new Case(
                            SSE,
                            "cmpsd",
                            s ->
                                    s.select(
                                            s.compare(FUGT, s.input(F64), s.input(F64)),
                                            s.input(F64),
                                            s.input(F64))),
                    new Case(SSE, "cmovp", s -> s.cast(FPTOSI_SAT, s.input(F64), I32)));

    private static final List<Case> ARITHMETIC =
            List.of(
                    new Case(
                            AVX2,
                            "vpaddd .*\\[r.. \\+ 4\\*r.. \\+ 8]",
                            s ->
                                    s.add(
                                            s.load(
                                                    s.vectorOf(I32),
                                                    s.offset(
                                                            s.offset(s.array(I32), s.n(), 4),
                                                            s.i64(8),
                                                            1)),
                                            s.emit(new StepVector<>(s.vectorOf(I32))))),
                    new Case(SSE, "paddd xmm\\d+, xmm", s -> s.add(s.vector(I32), s.vector(I32))),
                    new Case(
                            AVX512,
                            "vmulps .*\\{1to16}",
                            s ->
                                    s.binary(
                                            FMUL,
                                            s.unary(UnaryOp.FABS, s.vector(F32)),
                                            s.splat(s.input(F32), s.vectorOf(F32).lanes()))),
                    new Case(
                            AVX2,
                            "vpsraw ymm\\d+, ymm\\d+, xmm",
                            s ->
                                    s.binary(
                                            ASHR,
                                            s.vector(I16),
                                            s.splat(
                                                    s.cast(TRUNC, s.n(), I16),
                                                    s.vectorOf(I16).lanes()))),
                    new Case(
                            AVX2,
                            "vpmuldq",
                            s -> s.mul(converted(s, SEXT, I32, I64), converted(s, SEXT, I32, I64))),
                    new Case(
                            SSE,
                            "pmuludq",
                            s -> s.binary(MUL, converted(s, ZEXT, I32, I64), 0xFFFF_FFF0L)),
                    new Case(
                            SSE,
                            "pmaddwd",
                            s -> s.mul(converted(s, ZEXT, I8, I32), converted(s, SEXT, I16, I32))),
                    new Case(
                            SSE,
                            "pmulld",
                            s -> s.mul(converted(s, SEXT, I16, I32), converted(s, SEXT, I16, I32))),
                    new Case(
                            AVX512,
                            "vpternlogd",
                            s -> s.xor(s.and(s.vector(I8), s.not(s.vector(I8))), s.vector(I8))),
                    new Case(SSE, "pandn", s -> s.and(s.vector(I64), s.not(s.vector(I64)))),
                    new Case(ZEN5, "vgf2p8affineqb", s -> s.binary(ASHR, s.vector(I8), 3)),
                    new Case(AVX2, "vpshufb", s -> s.binary(ROTL, s.vector(I64), 24)),
                    new Case(
                            AVX512,
                            "vmaxps .*\\s+vmaxps .*\\s+(vpbroadcastd .*\\s+)?vpternlogd",
                            s -> s.binary(FMAXIMUM, s.vector(F32), s.vector(F32))),
                    new Case(
                            AVX2, "vmaxpd .*\\s+vaddpd", s -> s.binary(FMAXIMUM, s.vector(F64), 0)),
                    new Case(
                            AVX2,
                            "vminps .*ptr.*\\s+vmovups",
                            s -> s.binary(FMINIMUM, s.vector(F32), 0)));

    private static final List<Case> MASKS =
            List.of(
                    new Case(
                            AVX512,
                            "vpcmpb k\\d \\{k.*\\s+(.*\\s+)?vpaddb zmm\\d+ \\{k",
                            s -> {
                                Value old = s.vector(I8);
                                Value outside =
                                        s.or(s.compare(SLT, old, -3), s.compare(SGT, old, 90));
                                return s.select(outside, old, s.binary(ADD, old, 32));
                            }),
                    new Case(
                            SSE,
                            "pandn .*\\s+(.*\\s+)?psubq",
                            s ->
                                    s.sub(
                                            s.vector(I64),
                                            s.select(
                                                    s.mask(I64),
                                                    s.constant(s.vectorOf(I64), 0),
                                                    s.vector(I64)))),
                    new Case(AVX512, "vpsubw zmm\\d+ \\{k\\d}, ", s -> updated(s, SUB, I16)),
                    new Case(AVX2, "vpand .*\\s+vpaddb", s -> updated(s, ADD, I8)),
                    new Case(AVX512, "vpblendmb", s -> updated(s, XOR, I8)),
                    new Case(
                            AVX512,
                            "vsqrtps zmm\\d+ \\{k\\d} \\{z}",
                            s ->
                                    s.select(
                                            s.mask(F32),
                                            s.constant(s.vectorOf(F32), 0),
                                            s.unary(UnaryOp.SQRT, s.vector(F32)))),
                    new Case(AVX2, "vpsubd", s -> s.add(s.vector(I32), ones(s, s.mask(I32)))),
                    new Case(
                            AVX512,
                            "vpcmpd k\\d \\{k\\d}",
                            s -> ones(s, s.and(s.mask(I32), s.mask(I32)))),
                    new Case(
                            AVX512,
                            "vptestnmd",
                            s -> ones(s, s.compare(EQ, s.and(s.vector(I32), s.vector(I32)), 0))),
                    new Case(
                            AVX512,
                            "kortestb k\\d, k\\d\\s+cmov",
                            s ->
                                    s.select(
                                            s.emit(new AnyLane<>(s.or(rare(s), rare(s)))),
                                            s.n(),
                                            s.i64(7))),
                    new Case(
                            AVX512,
                            "bzhi",
                            s ->
                                    s.emit(
                                            new Store<>(
                                                    s.out(),
                                                    s.vector(I32),
                                                    s.emit(
                                                            new ActiveLanes<>(
                                                                    s.n(),
                                                                    (Mask)
                                                                            s.vectorOf(I32)
                                                                                    .condition()))))),
                    new Case(
                            AVX2,
                            "vmaskmovpd ymmword",
                            s -> s.emit(new Store<>(s.out(), s.vector(I64), s.mask(I64)))));

    private static final List<Case> CASTS =
            List.of(
                    new Case(
                            AVX2,
                            "vminps .*\\s+vcvttps2dq",
                            s ->
                                    s.cast(
                                            TRUNC_SAT_UNSIGNED,
                                            s.cast(FPTOSI_SAT, s.vector(F32), I32),
                                            I16)),
                    new Case(
                            AVX512,
                            "vminps",
                            s -> s.cast(TRUNC_SAT_SIGNED, converted(s, FPTOSI_SAT, F32, I32), I8)),
                    new Case(
                            AVX512,
                            "vcvttps2dq zmm\\d+, ",
                            s ->
                                    s.cast(
                                            TRUNC,
                                            s.cast(
                                                    FPTOSI_SAT,
                                                    s.input(s.vectorOf(I8).withElement(F32)),
                                                    I32),
                                            I8)),
                    new Case(
                            SSE,
                            "pmovzxbd xmm\\d+, dword ptr",
                            s -> s.cast(ZEXT, s.vector(I8), I32)),
                    new Case(
                            SSE,
                            "punpckhbw",
                            s -> s.cast(ZEXT, s.unary(UnaryOp.ABS, s.vector(I8)), I16)),
                    new Case(
                            AVX2,
                            "vpackssdw .*\\s+vpermq",
                            s -> converted(s, TRUNC_SAT_SIGNED, I32, I16)),
                    new Case(AVX512, "vpackuswb", s -> converted(s, TRUNC_SAT_UNSIGNED, I32, I8)),
                    new Case(ZEN5, "vpermt2b", s -> converted(s, TRUNC, I16, I8)),
                    new Case(
                            AVX2,
                            "vpsrlw .*\\s+vpackuswb",
                            s ->
                                    s.cast(
                                            TRUNC,
                                            s.binary(
                                                    LSHR,
                                                    s.input(s.vectorOf(I8).withElement(I16)),
                                                    8),
                                            I8)),
                    new Case(
                            AVX512,
                            "vpmovusdb xmmword ptr .* \\{k",
                            s -> {
                                Value bytes = s.cast(TRUNC_SAT_UNSIGNED, s.vector(I32), I8);
                                return s.emit(
                                        new Store<>(
                                                s.out(),
                                                bytes,
                                                s.maskFor(bytes.type(), s.mask(I32))));
                            }));

    private static final List<Case> LANES =
            List.of(
                    new Case(
                            AVX2,
                            "(?s)^(?!(.*vpermq){3}).*vpunpckhwd",
                            s -> {
                                List<Value> fields = vectors(s, I16, 2);
                                return s.emit(
                                        new Concat<>(
                                                s.emit(new Zip<>(fields, 0)),
                                                s.emit(new Zip<>(fields, 1))));
                            }),
                    new Case(
                            AVX512,
                            "vpinsrw .*word ptr",
                            s -> s.emit(new InsertLane<>(s.vector(I16), s.input(I16), 5))),
                    new Case(
                            AVX2,
                            "vshufps .*\\s+vpermq",
                            s -> s.emit(new Unzip<>(vectors(s, F32, 2), 1))),
                    new Case(
                            AVX2,
                            "vblendps .*\\s+vblendps .*\\s+(vmovups .*\\s+)?vpermd",
                            s -> s.emit(new Unzip<>(vectors(s, I32, 3), 1))),
                    new Case(
                            AVX2,
                            "vshufps .*\\s+vshufps .*\\s+vpsubd .*\\s+vpermq",
                            s -> {
                                List<Value> pairs = vectors(s, I32, 2);
                                return s.sub(
                                        s.emit(new Unzip<>(pairs, 0)),
                                        s.emit(new Unzip<>(pairs, 1)));
                            }),
                    new Case(
                            AVX2,
                            "vpsubd .*\\s+vpunpckhdq",
                            s -> {
                                List<Value> pairs = vectors(s, I32, 2);
                                Value even = s.emit(new Unzip<>(pairs, 0));
                                Value odd = s.emit(new Unzip<>(pairs, 1));
                                return s.emit(new Zip<>(List.of(s.sub(even, odd), even), 1));
                            }),
                    new Case(ZEN5, "vpermt2b", s -> s.emit(new Zip<>(vectors(s, I8, 3), 2))),
                    new Case(
                            AVX512,
                            "valignd",
                            s -> s.emit(new Splice<>(s.vector(I64), s.vector(I64)))),
                    new Case(
                            AVX2,
                            "vperm2i128 .*\\s+vpalignr",
                            s -> s.emit(new Splice<>(s.vector(I8), s.vector(I8)))),
                    new Case(
                            ZEN5,
                            "vpdpbusd",
                            s -> dot(s, I32, s.vector(I8), true, s.vector(I8), true)),
                    new Case(
                            AVX2,
                            "vpmaddwd",
                            s -> dot(s, I32, s.vector(I16), true, s.vector(I16), true)),
                    new Case(
                            AVX2,
                            "vpsadbw ymm\\d+, ymm\\d+, ymmword",
                            s ->
                                    dot(
                                            s,
                                            I32,
                                            s.binary(UABD, s.vector(I8), s.vector(I8)),
                                            false,
                                            s.constant(s.vectorOf(I8), 1),
                                            false)));

    private static final List<Case> PERMUTATIONS =
            List.of(
                    new Case(ZEN5, "vpermi2b", s -> lookup(s, I8, 256)),
                    new Case(AVX2, "vinserti128[\\s\\S]*vpshufb", s -> lookup(s, I8, 16)),
                    new Case(AVX2, "vpermd", s -> lookup(s, I64, 4)),
                    new Case(
                            AVX512,
                            "(valignd .*\\s+vpaddd .*\\s+){4}",
                            s -> s.emit(new Op.Scan<>(ADD, s.vector(I32)))),
                    new Case(
                            AVX512,
                            "vpermd",
                            s ->
                                    s.splat(
                                            s.emit(new Op.ExtractLane<>(s.vector(I32), -1)),
                                            s.vectorOf(I32).lanes())),
                    new Case(
                            AVX512,
                            "kmovw .*\\s+popcnt",
                            s -> s.emit(new Op.CountLanes<>(s.mask(I32)))),
                    new Case(ZEN5, "vpermt2b .*\\{z}", s -> widenedField(s, 3)),
                    new Case(AVX2, "vpsrlw ymm", s -> widenedField(s, 2)));

    private static Value lookup(Sample s, Scalar element, int size) {
        Value table = s.input(new Vector(element, Lanes.fixed(size)));
        return s.emit(new Op.Lookup<>(table, s.binary(AND, s.vector(element), size - 1)));
    }

    private static Value widenedField(Sample s, int fields) {
        Value field = s.emit(new Op.Unzip<>(vectors(s, I8, fields), 1));
        return s.cast(ZEXT, s.emit(new Op.Slice<>(field, 1, s.vectorOf(I16).lanes())), I16);
    }

    private static Value converted(Sample s, CastOp op, Scalar from, Scalar to) {
        return s.cast(op, s.input(s.vectorOf(to).withElement(from)), to);
    }

    private static Value updated(Sample s, BinaryOp op, Scalar element) {
        Value mask = s.mask(element);
        Value old = s.vector(element);
        return s.select(mask, s.binary(op, old, s.vector(element)), old);
    }

    private static Value ones(Sample s, Value mask) {
        return s.select(mask, s.constant(s.vectorOf(I32), 1), s.constant(s.vectorOf(I32), 0));
    }

    private static Value rare(Sample s) {
        return s.compare(EQ, s.vector(I64), s.vector(I64));
    }

    private static List<Value> vectors(Sample s, Scalar element, int count) {
        return Stream.generate(() -> s.vector(element)).limit(count).toList();
    }

    private static Value dot(
            Sample s, Scalar sum, Value a, boolean aSigned, Value b, boolean bSigned) {
        return s.emit(
                new Reduce<>(ADD, s.emit(new DotProduct<>(s.vector(sum), a, aSigned, b, bSigned))));
    }

    /** Every choice of one of two floats by a comparison of them, which may be a minimum or not. */
    private static Stream<Body> floatChoices() {
        List<Body> bodies = new ArrayList<>();
        for (Relation relation : EnumSet.range(FOEQ, FUNO)) {
            for (int shape = 0; shape < 6; shape++) {
                boolean swapped = shape % 2 == 1;
                int bound = shape / 2;
                bodies.add(
                        s -> {
                            Value a = s.vector(F32);
                            Value b = bound == 2 ? s.vector(F32) : s.floatConstant(a.type(), bound);
                            return s.select(
                                    s.compare(relation, a, b), swapped ? b : a, swapped ? a : b);
                        });
            }
        }
        return bodies.stream();
    }

    /** Every dot product with a constant factor, which may be read as signed or as unsigned. */
    private static Stream<Body> constantFactors() {
        List<Body> bodies = new ArrayList<>();
        for (Scalar term : List.of(I8, I16, I32)) {
            for (int bits = 2 * term.bits(); bits <= Long.SIZE; bits *= 2) {
                Scalar sum = Scalar.integer(bits);
                for (long factor : new long[] {1, 77, -3}) {
                    for (int signs = 0; signs < 4; signs++) {
                        boolean left = signs % 2 == 1;
                        boolean right = signs >= 2;
                        bodies.add(
                                s ->
                                        dot(
                                                s,
                                                sum,
                                                s.vector(term),
                                                left,
                                                s.constant(s.vectorOf(term), factor),
                                                right));
                    }
                }
            }
        }
        return bodies.stream();
    }

    /**
     * Accesses at address zero with no lane enabled, which must not fault. The masks are narrower
     * than a register, and the lanes beyond their ends are set.
     */
    private static Stream<Body> maskedOffAccesses() {
        List<Body> bodies = new ArrayList<>();
        for (Scalar element : List.of(I8, I16, I32, I64)) {
            for (int count = 1; count * element.bits() < 128; count *= 2) {
                Vector type = new Vector(element, Lanes.fixed(count));
                bodies.add(s -> s.emit(new Load<>(type, nowhere(s), noLanes(s, type))));
                bodies.add(s -> s.emit(new Store<>(nowhere(s), s.input(type), noLanes(s, type))));
                for (Scalar index : List.of(I32, I64)) {
                    Type indexes = type.withElement(index);
                    bodies.add(
                            s ->
                                    s.emit(
                                            new Gather<>(
                                                    type,
                                                    nowhere(s),
                                                    s.input(indexes),
                                                    noLanes(s, type))));
                    bodies.add(
                            s ->
                                    s.emit(
                                            new Scatter<>(
                                                    nowhere(s),
                                                    s.input(indexes),
                                                    s.input(type),
                                                    noLanes(s, type))));
                }
            }
        }
        return bodies.stream();
    }

    private static Value nowhere(Sample s) {
        return s.cast(INTTOPTR, s.n(), PTR);
    }

    private static Value noLanes(Sample s, Vector type) {
        Value steps = s.emit(new StepVector<>(s.vectorOf(type.element())));
        return s.emit(new Slice<>(s.compare(SGE, steps, type.lanes().minimum()), 0, type.lanes()));
    }

    private static Stream<Case> cases() {
        return Stream.of(SCALARS, ARITHMETIC, MASKS, CASTS, LANES, PERMUTATIONS)
                .flatMap(List::stream);
    }

    private static Sample sample(Backend backend, Body body) {
        return new Sample(backend.tti().vectorBits(false), body);
    }

    @TestFactory
    Stream<DynamicTest> eachBecomesItsInstruction() {
        return cases().map(
                        each ->
                                dynamicTest(
                                        each.target + ": " + each.expected,
                                        () -> assertShape(each)));
    }

    private static void assertShape(Case each) {
        Backend backend = X86Target.parse(each.target).backend();
        String text =
                backend.compile(sample(backend, each.body).function(), true)
                        .orElseThrow()
                        .assembly();
        assertTrue(Pattern.compile(each.expected).matcher(text).find(), text);
    }

    @TestFactory
    Stream<DynamicTest> eachComputesWhatTheInterpreterDoes() {
        return Targets.ALL.stream()
                .map(name -> dynamicTest(name, () -> runAll(X86Target.parse(name))));
    }

    private static void runAll(X86Target target) throws Throwable {
        Targets.assumeHostRuns(target);
        Backend backend = target.backend();
        for (Sample sample : supportedSamples(backend)) {
            sample.assertRunsAsInterpreted(backend.compile(sample.function(), true).orElseThrow());
        }
    }

    @TestFactory
    Stream<DynamicTest> eachStaysWithinItsTargetAndAssembles() {
        return Targets.ALL.stream()
                .map(name -> dynamicTest(name, () -> inspectAll(X86Target.parse(name))));
    }

    private static void inspectAll(X86Target target) {
        Backend backend = target.backend();
        List<String> texts = new ArrayList<>();
        for (Sample sample : supportedSamples(backend)) {
            MachineCode code = backend.compile(sample.function(), true).orElseThrow();
            Targets.assertWithinFeatures(target, code);
            texts.add(code.assembly().replace("sample", "sample" + texts.size()));
        }
        Tool.LLVM_MC.command("-triple=x86_64").input(String.join("", texts)).run().successfulOut();
    }

    private static List<Sample> supportedSamples(Backend backend) {
        return Stream.of(
                        cases().map(Case::body),
                        floatChoices(),
                        constantFactors(),
                        maskedOffAccesses())
                .flatMap(bodies -> bodies)
                .map(body -> sample(backend, body))
                .filter(
                        s ->
                                s.function().entry().body().stream()
                                        .map(Value::op)
                                        .allMatch(backend.tti()::supports))
                .toList();
    }
}

package dev.lanewise.driver.agent;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.bytecode.Bytecodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes a class {@code T} with a method {@code long run(int[] a, int[] b, int n)}, whose control
 * flow is valid and unlike javac's. It is made of pieces that are then laid out in another order.
 */
final class RandomFlow {
    private static final int A = 0;
    private static final int B = 1;
    private static final int N = 2;
    private static final int DEEPEST = 4;
    private static final String BUILDER = "java/lang/StringBuilder";

    /** Code that runs on to {@code next}, if there is one. */
    private record Piece(
            Label start,
            Consumer<MethodVisitor> code,
            @Nullable Label next,
            @Nullable Label handler) {}

    /**
     * What surrounds a statement.
     *
     * @param counter the slot of the innermost loop's counter
     * @param exits where it may jump with the stack as it is
     * @param hasOperands whether the stack holds something, which a handler would lose
     */
    private record Scope(
            int depth,
            int counter,
            List<Label> exits,
            boolean hasOperands,
            @Nullable Label handler) {
        Scope deeper() {
            return new Scope(depth + 1, counter, exits, hasOperands, handler);
        }
    }

    private final Random random;
    private final List<Piece> pieces = new ArrayList<>();

    // An int, a long, two slots that change their type, and then the counters.
    private final int sum;
    private final int total;
    private final int spare;

    private RandomFlow(long seed) {
        random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        sum = random.nextInt(4) == 0 ? 253 : 3;
        total = sum + 1;
        spare = sum + 3;
    }

    static byte[] classFile(long seed) {
        return new RandomFlow(seed).write();
    }

    private byte[] write() {
        Label end = new Label();
        Scope outside = new Scope(0, spare + 2, List.of(end), false, null);
        Label body = loop(outside, statements(outside, end));
        pieces.add(new Piece(end, this::returnResult, null, null));
        Collections.reverse(pieces);
        for (int moves = random.nextInt(4) * random.nextInt(4); moves > 0; moves--) {
            Piece moved = pieces.remove(random.nextInt(pieces.size()));
            pieces.add(random.nextInt(pieces.size() + 1), moved);
        }
        int version = List.of(V1_1, V1_6, V1_6, V17, V17, V17).get(random.nextInt(6));
        boolean hasFrames = version == V17 || (version == V1_6 && random.nextBoolean());
        ClassWriter type =
                new ClassWriter(hasFrames ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
        type.visit(version, ACC_PUBLIC, "T", null, "java/lang/Object", null);
        MethodVisitor code = type.visitMethod(ACC_STATIC, "run", "([I[II)J", null, null);
        for (int slot : new int[] {sum, outside.counter}) {
            code.visitInsn(ICONST_1);
            code.visitVarInsn(ISTORE, slot);
        }
        code.visitInsn(LCONST_1);
        code.visitVarInsn(LSTORE, total);
        code.visitJumpInsn(GOTO, body);
        layOut(code);
        code.visitMaxs(0, 0);
        return type.toByteArray();
    }

    private void layOut(MethodVisitor code) {
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            Label end = new Label();
            if (piece.handler != null) {
                code.visitTryCatchBlock(piece.start, end, piece.handler, null);
            }
            code.visitLabel(piece.start);
            code.visitLineNumber(i + 1, piece.start);
            piece.code.accept(code);
            boolean runsOn = i + 1 < pieces.size() && pieces.get(i + 1).start.equals(piece.next);
            if (piece.next != null && !runsOn) {
                code.visitJumpInsn(random.nextInt(8) == 0 ? Bytecodes.GOTO_W : GOTO, piece.next);
            }
            code.visitLabel(end);
            code.visitLocalVariable("sum", "I", null, piece.start, end, sum);
        }
    }

    private void returnResult(MethodVisitor code) {
        code.visitVarInsn(ILOAD, sum);
        code.visitInsn(I2L);
        code.visitVarInsn(LLOAD, total);
        code.visitInsn(LXOR);
        code.visitInsn(LRETURN);
    }

    /** Code is made from its end to its start, so each of these takes what follows it. */
    private Label piece(Scope scope, @Nullable Label next, Consumer<MethodVisitor> code) {
        pieces.add(new Piece(new Label(), code, next, scope.handler));
        return pieces.getLast().start;
    }

    private Label statements(Scope scope, Label next) {
        Label start = next;
        for (int count = 1 + random.nextInt(scope.depth < 2 ? 3 : 2); count > 0; count--) {
            start = statement(scope.deeper(), start);
        }
        return start;
    }

    private Label statement(Scope scope, Label next) {
        return switch (random.nextInt(scope.depth < DEEPEST ? 11 : 4)) {
            case 0, 1 -> piece(scope, next, code -> access(code, scope));
            case 2 -> piece(scope, next, this::reuseSlots);
            case 3 -> branch(scope, anyOf(scope.exits), next);
            case 4 -> branch(scope, statements(scope, next), next);
            case 5, 6, 7 -> branch(scope, next, allocation(scope, next));
            case 8 -> choice(scope, next);
            case 9 -> scope.hasOperands ? choice(scope, next) : attempt(scope, next);
            default -> loop(scope, next);
        };
    }

    private Label anyOf(List<Label> labels) {
        return labels.get(random.nextInt(labels.size()));
    }

    private void access(MethodVisitor code, Scope scope) {
        code.visitVarInsn(ALOAD, A);
        code.visitVarInsn(ILOAD, scope.counter);
        code.visitVarInsn(ALOAD, B);
        code.visitVarInsn(ILOAD, scope.counter);
        code.visitInsn(IALOAD);
        addToSum(code);
        code.visitVarInsn(ILOAD, sum);
        code.visitInsn(IASTORE);
    }

    private void addToSum(MethodVisitor code) {
        code.visitVarInsn(ILOAD, sum);
        code.visitInsn(ICONST_3);
        code.visitInsn(IMUL);
        code.visitInsn(IADD);
        code.visitVarInsn(ISTORE, sum);
    }

    private void reuseSlots(MethodVisitor code) {
        code.visitVarInsn(ILOAD, sum);
        code.visitVarInsn(ISTORE, spare + 1);
        code.visitVarInsn(ILOAD, spare + 1);
        code.visitInsn(I2L);
        code.visitVarInsn(LSTORE, spare);
        code.visitVarInsn(LLOAD, spare);
        code.visitVarInsn(LLOAD, total);
        code.visitInsn(LSUB);
        code.visitVarInsn(LSTORE, total);
    }

    private void pushBitsOfSum(MethodVisitor code) {
        code.visitVarInsn(ILOAD, sum);
        code.visitIntInsn(BIPUSH, 1 + random.nextInt(7));
        code.visitInsn(IAND);
    }

    private Label branch(Scope scope, Label taken, Label next) {
        return piece(
                scope,
                next,
                code -> {
                    pushBitsOfSum(code);
                    code.visitJumpInsn(IFEQ, taken);
                });
    }

    private Label choice(Scope scope, Label next) {
        Label[] cases = {anyOf(scope.exits), statements(scope, next)};
        return piece(
                scope,
                null,
                code -> {
                    pushBitsOfSum(code);
                    if (random.nextBoolean()) {
                        code.visitTableSwitchInsn(0, 1, next, cases);
                    } else {
                        code.visitLookupSwitchInsn(next, new int[] {1, 4}, cases);
                    }
                });
    }

    private Label attempt(Scope scope, Label next) {
        Label handler = piece(scope, next, code -> code.visitInsn(POP));
        return statements(new Scope(scope.depth, scope.counter, scope.exits, false, handler), next);
    }

    /** A rare path, on which other code may run between {@code new} and the constructor. */
    private Label allocation(Scope scope, Label next) {
        Label construct =
                piece(
                        scope,
                        next,
                        code -> {
                            pushBitsOfSum(code);
                            code.visitMethodInsn(INVOKESPECIAL, BUILDER, "<init>", "(I)V", false);
                            code.visitMethodInsn(INVOKEVIRTUAL, BUILDER, "capacity", "()I", false);
                            addToSum(code);
                        });
        Scope pending =
                new Scope(scope.depth, scope.counter, List.of(construct), true, scope.handler);
        return piece(
                scope,
                random.nextInt(4) == 0 ? statements(pending, construct) : construct,
                code -> {
                    code.visitTypeInsn(NEW, BUILDER);
                    code.visitInsn(DUP);
                });
    }

    /** It may keep a number on the stack, and change it there; or have a second way in. */
    private Label loop(Scope outer, Label next) {
        boolean carries = random.nextInt(6) == 0;
        int counter = outer.counter + 1;
        Label exit = carries ? piece(outer, next, this::addToSum) : next;
        Label header = new Label();
        List<Label> exits = new ArrayList<>(carries ? List.of() : outer.exits);
        Collections.addAll(exits, header, header, exit);
        Scope scope =
                new Scope(outer.depth, counter, exits, carries || outer.hasOperands, outer.handler);
        Label latch = header;
        if (carries && random.nextBoolean()) {
            latch = piece(scope, header, code -> code.visitInsn(INEG));
        }
        int place = pieces.size();
        Label body = piece(scope, statements(scope, latch), code -> access(code, scope));
        boolean testsLast = random.nextBoolean();
        Consumer<MethodVisitor> test =
                code -> {
                    code.visitIincInsn(counter, 1);
                    code.visitVarInsn(ILOAD, counter);
                    code.visitVarInsn(ILOAD, N);
                    code.visitJumpInsn(testsLast ? IF_ICMPLT : IF_ICMPGE, testsLast ? body : exit);
                };
        pieces.add(
                testsLast ? place : pieces.size(),
                new Piece(header, test, testsLast ? exit : body, scope.handler));
        return piece(
                outer,
                random.nextInt(12) == 0 ? branch(scope, body, header) : header,
                code -> {
                    code.visitInsn(ICONST_0);
                    code.visitVarInsn(ISTORE, counter);
                    if (carries) {
                        code.visitInsn(ICONST_5);
                    }
                });
    }
}

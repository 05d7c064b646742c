package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFNE;

import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.Bytecodes;
import dev.lanewise.core.bytecode.RawClass;
import dev.lanewise.core.bytecode.RawMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a method's {@code Code} attribute with calls in front of loops. It copies the bytes
 * between the insertions and mends the jumps, which is several times as fast as ASM's decoding and
 * encoding. The code must stay below 32 KB, so that no jump needs a wider form.
 */
final class CodeEditor {
    static final int JUMP_BYTES = 3;
    private static final int MAX_SWITCH_PADDING = 3;

    /** What is inserted at one instruction. */
    private static final class Edit {
        /** Its test ends the detour that runs on into the instruction. */
        @Nullable Reentry afterPrevious;

        /** Its test comes ahead of the instruction, a detour's {@code goto}. */
        @Nullable Reentry beforeJump;

        /** The instruction is this loop's header. */
        @Nullable BytecodeLoop loop;

        @Nullable Snippet call;
    }

    /**
     * A distance that is filled in at the end.
     *
     * @param operand where it goes in the output
     * @param address the new place of the instruction that has it
     * @param from the original instruction that the jump is, or follows
     * @param via the reentry whose copy it lies in or leads to, if any
     */
    private record Jump(
            int operand, boolean isWide, int address, int from, int to, @Nullable Reentry via) {}

    private final RawMethod method;
    private final RawClass file;
    private final FrameTable frames;
    private final @Nullable Edit[] edits;
    private final List<Reentry> reentries = new ArrayList<>();
    private final List<Jump> jumps = new ArrayList<>();
    private final ByteSink out;

    /** By their loops' headers. */
    private final Map<Integer, Snippet> calls = new LinkedHashMap<>();

    /** The whole method's, and then each reentry's. */
    private final List<Placement> placements = new ArrayList<>();

    /** By their loops' headers. */
    private final Map<Integer, Placement> copies = new HashMap<>();

    /** Where the code starts in the output. */
    private int origin;

    CodeEditor(RawMethod method, ConstantPool pool) {
        this.method = method;
        frames = new FrameTable(method, pool);
        file = method.file();
        edits = new Edit[method.size()];
        int attribute = method.codeAttribute();
        out = new ByteSink(file.nextAttribute(attribute) - attribute + 256);
    }

    /** The most bytes that a stretch of code takes once it has moved. */
    static int movedSize(RawMethod method, int start, int end) {
        int size = end - start;
        for (int pc = start; pc < end; pc = method.next(pc)) {
            size += Bytecodes.isSwitch(method.opcodeAt(pc)) ? MAX_SWITCH_PADDING : 0;
        }
        return size;
    }

    private Edit editAt(int pc) {
        Edit edit = edits[pc];
        if (edit == null) {
            edit = new Edit();
            edits[pc] = edit;
        }
        return edit;
    }

    /** A handler starts with an empty stack, so it can lead only to code that does too. */
    boolean canCatchAt(int pc) {
        return frames.showsEmptyStackAt(pc);
    }

    /** Every way into the loop will meet the call, and only the loop's back edges will skip it. */
    void insert(BytecodeLoop loop, Snippet call) {
        Edit edit = editAt(loop.header());
        edit.loop = loop;
        edit.call = call;
        calls.put(loop.header(), call);
    }

    void insert(Reentry reentry) {
        reentries.add(reentry);
        for (int end : reentry.ends()) {
            if (method.opcodeAt(end) == GOTO || method.opcodeAt(end) == Bytecodes.GOTO_W) {
                editAt(end).beforeJump = reentry;
            } else {
                editAt(method.next(end)).afterPrevious = reentry;
            }
        }
    }

    /** The whole attribute. */
    ByteSink write(int maxStack, int maxLocals) {
        int attribute = out.beginAttribute(file.u2(method.codeAttribute()));
        out.u2(maxStack);
        out.u2(maxLocals);
        out.u4(0);
        origin = out.size();
        copy(new Placement(0, method.size(), 0), null);
        for (Reentry reentry : reentries) {
            copy(new Placement(reentry.start(), reentry.end(), reentry.line()), reentry);
            copies.put(reentry.header(), placements.getLast());
        }
        out.setU4(origin - 4, address());
        for (Jump jump : jumps) {
            int distance = targetOf(jump) - jump.address;
            if (jump.isWide) {
                out.setU4(jump.operand, distance);
            } else {
                out.setU2(jump.operand, distance);
            }
        }
        new CodeTables(method, placements, out).write(frames, calls);
        out.endAttribute(attribute);
        return out;
    }

    private int address() {
        return out.size() - origin;
    }

    /** Writes a stretch of code: the method with its edits, or a reentry's copy with none. */
    private void copy(Placement placement, @Nullable Reentry via) {
        placements.add(placement);
        int unwritten = placement.start;
        int previous = unwritten;
        for (int pc = placement.start; pc < placement.end; previous = pc, pc = method.next(pc)) {
            Edit edit = via == null ? edits[pc] : null;
            int opcode = method.opcodeAt(pc);
            if (edit != null) {
                flush(placement, unwritten, pc);
                unwritten = pc;
                apply(edit, placement, previous, pc);
            }
            if (Bytecodes.isJump(opcode)) {
                int address = address() + pc - unwritten;
                boolean isWide = opcode >= Bytecodes.GOTO_W;
                int to = method.jumpTargetAt(pc);
                jumps.add(new Jump(origin + address + 1, isWide, address, pc, to, via));
            } else if (Bytecodes.isSwitch(opcode)) {
                flush(placement, unwritten, pc + 1);
                copySwitch(pc, via);
                unwritten = method.next(pc);
            }
        }
        flush(placement, unwritten, placement.end);
        if (via != null && via.runsOn()) {
            jump(GOTO, previous, via.header(), via);
        }
    }

    private void flush(Placement placement, int from, int to) {
        placement.place(from, to, address());
        out.write(file.bytes(), method.offsetOf(from), to - from);
    }

    /** Writes what follows a switch's opcode, with the padding that its new place needs. */
    private void copySwitch(int pc, @Nullable Reentry via) {
        int address = address() - 1;
        while (address() % 4 != 0) {
            out.write(0);
        }
        int table = method.targetOperand(pc, 0);
        int[] targets = method.targetsAt(pc);
        for (int i = 0; i < targets.length; i++) {
            int operand = out.size() + method.targetOperand(pc, i) - table;
            jumps.add(new Jump(operand, true, address, pc, targets[i], via));
        }
        out.write(file.bytes(), method.offsetOf(table), method.next(pc) - table);
    }

    private void apply(Edit edit, Placement placement, int previous, int pc) {
        int edge = address();
        if (edit.afterPrevious != null) {
            divert(edit.afterPrevious, previous, pc);
        }
        if (edit.loop != null && edit.loop.bodyFallsIntoHeader()) {
            jump(GOTO, previous, pc, null);
        }
        int entry = address();
        if (edit.call != null) {
            edit.call.writeTo(out);
        }
        if (edit.beforeJump != null) {
            divert(edit.beforeJump, pc, method.jumpTargetAt(pc));
        }
        placement.precede(pc, address() - edge, address() - entry);
    }

    private void divert(Reentry reentry, int from, int join) {
        reentry.isLive().writeTo(out);
        jump(IFNE, from, join, reentry);
    }

    private void jump(int opcode, int from, int to, @Nullable Reentry via) {
        jumps.add(new Jump(out.size() + 1, false, address(), from, to, via));
        out.write(opcode);
        out.u2(0);
    }

    private int targetOf(Jump jump) {
        Placement whole = placements.getFirst();
        if (jump.via != null) {
            Placement copy = Objects.requireNonNull(copies.get(jump.via.header()));
            if (jump.to == jump.via.header()) {
                return whole.entry(jump.to);
            } else if (copy.covers(jump.to)) {
                return copy.own(jump.to);
            }
        }
        boolean repeats =
                edits[jump.to] instanceof Edit edit
                        && edit.loop != null
                        && edit.loop.repeatsFrom(jump.from);
        return repeats ? whole.own(jump.to) : whole.entry(jump.to);
    }
}

package dev.lanewise.core.analysis;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Value;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A natural loop: a header, and the blocks that reach it again without leaving its dominance. */
public final class Loop implements LoopScope {
    private final Block header;
    private final FlatList.Appender<Block> blocks = new FlatList.Appender<>();
    private final BitSet ids = new BitSet();
    @Nullable Loop parent;
    boolean innermost = true;

    Loop(Block header) {
        this.header = header;
    }

    public Block header() {
        return header;
    }

    /** The blocks in reverse postorder, those of inner loops included. */
    public FlatList<Block> blocks() {
        return blocks.list();
    }

    void add(Block block) {
        blocks.add(block);
        ids.set(block.id());
    }

    @Override
    public @Nullable Loop parent() {
        return parent;
    }

    public boolean isInnermost() {
        return innermost;
    }

    /** 1 for an outermost loop. */
    public int depth() {
        return parent == null ? 1 : parent.depth() + 1;
    }

    public boolean contains(@Nullable Block block) {
        return block != null && ids.get(block.id());
    }

    public boolean defines(Value value) {
        return contains(value.block());
    }

    /** The blocks with a back edge to the header. */
    public List<Block> latches() {
        return header.predecessors().filter(this::contains);
    }

    /** The edges that leave the loop. */
    public List<Edge> exits() {
        return blocks().stream()
                .flatMap(block -> block.terminator().edges().stream())
                .filter(edge -> !contains(edge.target()))
                .toList();
    }

    /** The blocks outside that lead to the header. */
    public List<Block> entries() {
        return header.predecessors().filter(block -> !contains(block));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return header.id();
    }

    @Override
    public String toString() {
        return "loop " + header;
    }
}

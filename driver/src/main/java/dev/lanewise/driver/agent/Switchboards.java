package dev.lanewise.driver.agent;

import dev.lanewise.driver.site.GateHolder;
import dev.lanewise.driver.site.GatedCalls.Address;
import dev.lanewise.driver.site.Gates;
import dev.lanewise.driver.site.Template;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives each module the switches of its loops. They hang from a {@link GateHolder} in that module,
 * and nothing here keeps them alive.
 */
final class Switchboards {
    /** A gate's number must fit the operand of a {@code sipush}. */
    private static final int CAPACITY = Short.MAX_VALUE + 1;

    /** The switches of one holder. */
    static final class Board {
        private final String holder;
        private final MutableCallSite[][] pages = new MutableCallSite[CAPACITY / Gates.PAGE_SIZE][];
        private int count;

        /** By name, the classes that have switches here. */
        final Map<String, ClassSites> classes = new ConcurrentHashMap<>();

        private Board(String holder) {
            this.holder = holder;
        }

        /** There is no address once the board is full. */
        synchronized Optional<Address> add(Switch added) {
            if (count == CAPACITY) {
                return Optional.empty();
            }
            if (count % Gates.PAGE_SIZE == 0) {
                pages[count / Gates.PAGE_SIZE] = new MutableCallSite[Gates.PAGE_SIZE];
            }
            pages[count / Gates.PAGE_SIZE][count % Gates.PAGE_SIZE] = added;
            return Optional.of(new Address(holder, count++));
        }
    }

    private final JvmInternals jvm;
    private final String gates;
    private final Template holderTemplate = new Template(GateHolder.class);
    private final AtomicInteger holderCount = new AtomicInteger();

    // Modules hash by identity, which loaders need not.
    private final Map<Module, Reference<Board>> boards = new WeakHashMap<>();
    private final Map<Module, Boolean> refusing = new WeakHashMap<>();

    /** Defines the {@link Gates}, under a name that no other copy of the agent has taken. */
    Switchboards(JvmInternals jvm) {
        this.jvm = jvm;
        String name = "java.lang.LanewiseGates";
        while (Class.forName(Object.class.getModule(), name) != null) {
            name += "$";
        }
        gates = name.replace('.', '/');
        jvm.define(null, new Template(Gates.class).named(gates, gates), List.of());
    }

    /** The internal name of the gates' class. */
    String gates() {
        return gates;
    }

    /**
     * A module's board; none if its loader hides the classes of {@code java.base} that calls name.
     *
     * @param neighbour the internal name of a class in the module
     */
    Optional<Board> of(Module module, String neighbour) {
        synchronized (this) {
            Reference<Board> known = boards.get(module);
            Board board = known == null ? null : known.get();
            if (board != null || refusing.containsKey(module)) {
                return Optional.ofNullable(board);
            }
        }
        try {
            return Optional.of(add(module, neighbour));
        } catch (LinkageError hidden) {
            synchronized (this) {
                refusing.put(module, true);
            }
            return Optional.empty();
        }
    }

    /** This runs the loader's code, so it takes no lock. Threads that race each add a board. */
    Board add(Module module, String neighbour) {
        Board board = new Board(neighbour + "$$Lanewise" + holderCount.incrementAndGet());
        jvm.define(
                module.getClassLoader(),
                holderTemplate.named(board.holder, gates),
                List.of(board.pages, Switch.COLD, Switch.OFF, board));
        synchronized (this) {
            boards.put(module, new WeakReference<>(board));
        }
        return board;
    }
}

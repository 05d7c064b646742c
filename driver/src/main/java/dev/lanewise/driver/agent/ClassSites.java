package dev.lanewise.driver.agent;

import dev.lanewise.driver.agent.Switchboards.Board;
import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import dev.lanewise.driver.site.GatedCalls;
import dev.lanewise.driver.site.GatedCalls.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sites of one class. Only their switches refer to this, so the sites and their machine code go
 * when the class does.
 */
final class ClassSites implements GatedCalls.Directory {
    final Engine engine;
    private final Module module;
    private final String name;
    private final InstalledCode.Seen file;

    private final List<@Nullable Address> addresses = new ArrayList<>();
    private @Nullable Board board;

    // These are set before the class is defined.
    private List<FoundLoop> loops = List.of();
    private List<LoopRecord> records = List.of();
    private long[] heat = {};

    /** The name has slashes. */
    ClassSites(Engine engine, Module module, String name, InstalledCode.Seen file) {
        this.engine = engine;
        this.module = module;
        this.name = name;
        this.file = file;
    }

    @Override
    public Optional<String> obstacle() {
        if (board == null) {
            board = engine.switchboards().of(module, name).orElse(null);
            // A definition that fails, as for want of a superclass, may be tried again without end.
            if (board != null
                    && board.classes.get(name) instanceof ClassSites earlier
                    && earlier.file.isSameAs(file)) {
                addresses.addAll(earlier.addresses);
            }
        }
        return board == null
                ? Optional.of("the class's loader does not give it the classes of java.lang")
                : Optional.empty();
    }

    @Override
    public Address addressOf(int site) {
        while (addresses.size() <= site) {
            addresses.add(null);
        }
        Address address = addresses.get(site);
        while (address == null) {
            address = Objects.requireNonNull(board).add(new Switch(this, site)).orElse(null);
            if (address == null) {
                board = engine.switchboards().add(module, name);
            }
            addresses.set(site, address);
        }
        return address;
    }

    /** Takes the class's loops once they have their calls, and a record for each. */
    void finish(byte[] rewritten, List<FoundLoop> found, List<LoopRecord> recorded) {
        loops = found;
        records = recorded;
        heat = new long[found.size()];
        file.rewrittenAs(rewritten);
        Objects.requireNonNull(board).classes.put(name, this);
    }

    /**
     * Adds to a loop's heat, and returns the sum. The loops of a nest share it, so the outer one
     * gets hot though it is rarely entered. Threads race for it, which can only delay that.
     */
    long warm(int site, long amount) {
        return heat[loops.get(site).nest()] += amount;
    }

    FoundLoop loop(int site) {
        return loops.get(site);
    }

    LoopRecord record(int site) {
        return records.get(site);
    }

    /** The class, whose code has run. */
    Class<?> type() {
        ClassLoader loader = Objects.requireNonNull(module.getClassLoader());
        return Objects.requireNonNull(engine.jvm().findLoaded(loader, name.replace('/', '.')));
    }

    /** The class's file without its calls, if it can still be had. */
    Optional<byte[]> classFile() {
        return file.read(type(), new LateAgents(engine.jvm()));
    }
}

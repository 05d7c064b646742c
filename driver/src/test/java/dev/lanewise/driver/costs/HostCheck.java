package dev.lanewise.driver.costs;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.driver.costs.Stopwatch.Call;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.TailStyle;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/** Times the planner's choice for each kernel against the choices that could be forced instead. */
final class HostCheck {
    static final double TOLERANCE = 0.10;

    /** Lane counts are tried up to this factor below and above the planner's. */
    private static final int LANE_RANGE = 4;

    private static final List<Integer> UNROLL_FACTORS = List.of(1, 2, 4, 8);

    /** The widest main loop that is tried, in vectors of the planner's lane count. */
    private static final int MOST_VECTORS = 8;

    private static final int ROUNDS = 3;
    private static final int PLACEMENTS_PER_TRIP_COUNT = 5;
    private static final double SAMPLE_NANOS = 8_000;
    private static final int WARMING_RACES = 10;
    private static final int RUNNERS_UP = Integer.getInteger("runners", 3);

    private record Entrant(Choice choice, NativeCode code) {
        Entrant(CompiledLoop loop) {
            this(loop.kernel().choice(), NativeCode.install(loop.code().bytes()));
        }
    }

    /** An entrant on one trip count and one placement of the arrays. */
    private record Lap(Call kernel, Call remainder) {
        double time(int repeats) {
            return Stopwatch.time(kernel, remainder, repeats);
        }
    }

    /**
     * @param entrants the planner's choice first
     * @param heats for each trip count and placement, a lap for each entrant
     */
    private record Race(String kernel, List<Entrant> entrants, List<List<Lap>> heats) {}

    private record Timed(Choice choice, double nanos) {}

    private final Corpus corpus;
    private final Target target;
    private final Arena arena;

    private HostCheck(Corpus corpus, Target target, Arena arena) {
        this.corpus = corpus;
        this.target = target;
        this.arena = arena;
    }

    /** Compiles everything first, so that the JVM is at rest when the timing starts. */
    static List<Comparison> run(Corpus corpus, Target target) {
        try (Arena arena = Arena.ofConfined()) {
            HostCheck check = new HostCheck(corpus, target, arena);
            List<Race> races = new ArrayList<>();
            for (Subject subject : corpus.innermostLoops()) {
                subject.ifVectorized(target)
                        .filter(it -> Arguments.areArrays(it.loop()))
                        .flatMap(it -> check.prepare(subject, it))
                        .ifPresent(races::add);
            }
            races.stream().limit(WARMING_RACES).forEach(HostCheck::time);
            return races.stream().map(HostCheck::run).toList();
        }
    }

    /** Empty if the call site finds the loop too short for a call. */
    private Optional<Race> prepare(Subject subject, CompiledLoop planned) {
        List<Object[]> calls =
                Arguments.TRIP_COUNTS.stream()
                        .flatMap(
                                trips ->
                                        Arguments.ofFirstCall(corpus, subject, planned, trips)
                                                .stream())
                        .toList();
        if (calls.isEmpty()) {
            return Optional.empty();
        }
        JavaLoop loop = subject.loop();
        NativeCode scalar =
                NativeCode.install(
                        target.backend().compile(loop.function(), false).orElseThrow().bytes());
        List<Entrant> entrants = entrants(subject, planned);
        List<MethodHandle> handles =
                entrants.stream().map(it -> it.code().function(Sources.kernelType(loop))).toList();
        Random random = new Random(subject.label().hashCode());
        List<List<Lap>> heats = new ArrayList<>();
        for (Object[] arguments : calls) {
            List<Object[]> resumed =
                    handles.stream().map(it -> Arguments.after(it, loop, arguments)).toList();
            for (int placement = 0; placement < PLACEMENTS_PER_TRIP_COUNT; placement++) {
                Stopwatch watch = new Stopwatch(arena, random);
                List<Lap> laps = new ArrayList<>();
                for (int i = 0; i < entrants.size(); i++) {
                    laps.add(
                            new Lap(
                                    watch.bind(entrants.get(i).code(), arguments),
                                    watch.bind(scalar, resumed.get(i))));
                }
                heats.add(laps);
            }
        }
        return Optional.of(new Race(subject.label(), entrants, heats));
    }

    private List<Entrant> entrants(Subject subject, CompiledLoop planned) {
        List<Entrant> entrants = new ArrayList<>(List.of(new Entrant(planned)));
        alternatives(planned.kernel().choice()).parallelStream()
                .flatMap(choice -> subject.forced(target, choice).stream())
                .map(Entrant::new)
                .forEachOrdered(entrants::add);
        return entrants;
    }

    private static List<Choice> alternatives(Choice planned) {
        List<Choice> choices = new ArrayList<>();
        int usual = planned.lanes().minimum();
        for (int count = Math.max(2, usual / LANE_RANGE); count <= usual * LANE_RANGE; count *= 2) {
            for (int unroll : UNROLL_FACTORS) {
                for (TailStyle tail : TailStyle.values()) {
                    if (count * unroll <= usual * MOST_VECTORS) {
                        Lanes lanes = new Lanes(count, planned.lanes().scalable());
                        choices.add(new Choice(lanes, unroll, tail));
                    }
                }
            }
        }
        choices.remove(planned);
        return choices;
    }

    private static Comparison run(Race race) {
        List<Timed> times = time(race);
        List<Timed> ranked =
                times.stream().sorted(Comparator.comparingDouble(Timed::nanos)).toList();
        String best =
                ranked.stream()
                        .limit(RUNNERS_UP)
                        .map(it -> Subject.describe(it.choice()) + " " + Math.round(it.nanos()))
                        .collect(Collectors.joining(", "));
        return new Comparison(
                race.kernel(),
                times.getFirst().nanos(),
                ranked.getFirst().nanos(),
                Subject.describe(times.getFirst().choice()) + "; best: " + best);
    }

    /** The entrants take turns. Each gets its best round, averaged over the heats. */
    private static List<Timed> time(Race race) {
        List<Entrant> entrants = race.entrants();
        double[] totals = new double[entrants.size()];
        for (List<Lap> laps : race.heats()) {
            double[] best = new double[totals.length];
            Arrays.setAll(best, i -> laps.get(i).time(1));
            for (int round = 0; round < ROUNDS; round++) {
                for (int i = 0; i < best.length; i++) {
                    int repeats = (int) Math.ceil(SAMPLE_NANOS / best[i]);
                    best[i] = Math.min(best[i], laps.get(i).time(repeats));
                }
            }
            Arrays.setAll(totals, i -> totals[i] + best[i]);
        }
        List<Timed> times = new ArrayList<>();
        for (int i = 0; i < totals.length; i++) {
            times.add(new Timed(entrants.get(i).choice(), totals[i] / race.heats().size()));
        }
        return times;
    }
}

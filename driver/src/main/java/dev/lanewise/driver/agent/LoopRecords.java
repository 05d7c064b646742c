package dev.lanewise.driver.agent;

import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LoopId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The report's loops. Copies of a class share their records, so reloading one adds nothing. */
final class LoopRecords {
    private record Key(LoopId id, String firstStatus) {}

    private final Map<Key, LoopRecord> records = new LinkedHashMap<>();

    /** The record of a loop that has just been found. */
    synchronized LoopRecord of(LoopId id, Verdict first) {
        return records.computeIfAbsent(new Key(id, first.status()), _ -> new LoopRecord(id, first));
    }

    /** The loops so far, by class and then in the order of their code. */
    List<LoopReport> report() {
        List<LoopRecord> all;
        synchronized (this) {
            all = List.copyOf(records.values());
        }
        return all.stream()
                .map(LoopRecord::report)
                .sorted(Comparator.comparing(LoopReport::className))
                .toList();
    }
}

package dev.lanewise.transforms;

import dev.lanewise.core.ir.Function;
import java.util.List;

/** A function that does what its scalar original does, and a remark on each loop of that. */
public record VectorizedFunction(Function function, List<Remark> remarks) {}

package dev.formiga.cli.filter;

import dev.formiga.cli.options.Arguments;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.OutlierGate;
import dev.formiga.control.filter.Resampling;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for the options of a filter. */
final class FilterSettings {
  @Option(
      names = "--particles",
      paramLabel = "N",
      description = "Use a particle filter. Default: exact if possible, or else 10000.")
  private @Nullable Integer particles;

  @Option(
      names = "--threshold",
      paramLabel = "C",
      description = "Resample when N/ESS reaches C: 1 is always and inf never. Default: 2.")
  private String threshold = "2";

  @Option(
      names = "--resampling",
      paramLabel = "KIND",
      description = "systematic (default), multinomial, stratified or residual.")
  private Resampling resampling = FilterOptions.DEFAULT.resampling();

  @Option(
      names = "--patience",
      paramLabel = "K",
      description = "Set aside at most K readings in a row that no state explains. Default: 2.")
  private int patience = OutlierGate.UNDERFLOW.patience();

  @Option(names = "--seed", paramLabel = "S", description = "The particles' seed. Default: 0.")
  private long seed;

  FilterOptions options() {
    if (patience < 0)
      throw new InputException("--patience", patience + " is not a count", "Give 0 or more");
    double limit =
        threshold.matches("(?i)inf(inite|inity)?|never")
            ? Double.POSITIVE_INFINITY
            : Numbers.parse(threshold);
    if (Double.isNaN(limit))
      throw new InputException(
          "--threshold", Names.quote(threshold) + " is not a number", "Give 1 or more, or inf");
    OutlierGate gate = new OutlierGate(OutlierGate.UNDERFLOW.misfit(), patience, false);
    return new FilterOptions(
        Arguments.count("--particles", particles), limit, resampling, seed, gate);
  }
}

package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.ParticleFilter;
import dev.formiga.control.internal.files.CsvOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes estimates as CSV, a row for each step as it comes. */
public final class EstimateTable implements EstimateRecorder, AutoCloseable {
  private final BeliefColumns beliefColumns;
  private final CsvOutput csv;

  /** Starts the table of a filter's run. */
  public EstimateTable(OutputStream out, BeliefColumns beliefColumns, Filter filter) {
    this.beliefColumns = beliefColumns;
    List<String> header = new ArrayList<>(List.of("t"));
    for (BeliefColumns.Column column : beliefColumns.columns())
      header.add(column.subject() + "_" + column.kind());
    header.addAll(List.of("log_likelihood", "reading"));
    if (filter instanceof ParticleFilter) header.addAll(List.of("ess", "resampled"));
    for (String variable : beliefColumns.namedVariables()) header.add(variable + "_likeliest");
    csv = new CsvOutput(out, header);
  }

  @Override
  public void record(Filter filter, double[] reading) {
    BeliefColumns.BeliefRow belief = beliefColumns.of(filter);
    List<Object> row = new ArrayList<>();
    row.add(filter.step());
    for (double value : belief.numbers()) row.add(value);
    row.add(filter.logLikelihood());
    row.add(filter.outcome().name().toLowerCase(Locale.ROOT));
    if (filter instanceof ParticleFilter particles)
      row.addAll(List.of(particles.ess(), particles.resamples() ? 1 : 0));
    row.addAll(belief.likeliest());
    csv.row(row);
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }
}

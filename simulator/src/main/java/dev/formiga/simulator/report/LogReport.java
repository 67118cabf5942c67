package dev.formiga.simulator.report;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.page.Page;
import dev.formiga.simulator.log.LogReview;
import dev.formiga.simulator.log.LogRows;
import dev.formiga.simulator.result.LogFinding;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a broadcaster's log shows of a real run, judged by a scenario's requirements. */
public final class LogReport {
  private final LogReview review;
  private @Nullable Map<String, Object> data;

  /**
   * Judges a whole log.
   *
   * @throws dev.formiga.control.io.InputException if the file is no log of this scenario
   */
  public LogReport(Scenario scenario, Path log) {
    this(scenario, log, Instant.MIN, Instant.MAX);
  }

  /** Judges the steps from one time on, up to but without another. */
  public LogReport(Scenario scenario, Path log, Instant from, Instant to) {
    review = new LogReview(scenario, new LogRows(log, from, to));
  }

  /** Each requirement, in the scenario's order. */
  public List<LogFinding> findings() {
    return review.findings();
  }

  /** Whether the log shows no requirement to be broken. */
  public boolean passed() {
    return findings().stream().noneMatch(one -> one.status() == LogFinding.Status.BROKEN);
  }

  /** The number of steps that were judged. */
  public long steps() {
    return review.steps();
  }

  /** How many of them asked agents to act. */
  public long runningSteps() {
    return review.runningSteps();
  }

  /** The steps of a run under way that have no row, as when no broadcaster ran on this host. */
  public long missingSteps() {
    return review.missingSteps();
  }

  /** The time of the earliest step. */
  public OffsetDateTime first() {
    return review.first();
  }

  /** The time of the latest step. */
  public OffsetDateTime last() {
    return review.last();
  }

  /** Writes the page, whole or not at all. */
  public void write(Path file) throws IOException {
    if (data == null) data = review.pageData();
    new Page(LogReport.class, "log.js").write(file, data);
  }
}

package dev.formiga.simulator.log;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Simulation;
import dev.formiga.simulator.log.LogFinding.Status;
import dev.formiga.simulator.log.LogRows.LoggedStep;
import java.time.format.DateTimeFormatter;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Judges one requirement by the steps of a log. */
sealed interface LogCheck {
  /** Takes the next step. */
  void add(LoggedStep step);

  /** What the steps show. */
  LogFinding finding(LogSpan span);

  /** A requirement that no step broke is met only if nine steps in ten could be judged. */
  private static Status status(boolean broken, long judged, LogSpan span) {
    if (broken) return Status.BROKEN;
    return 10 * judged >= 9 * span.rows ? Status.MET : Status.NOT_SHOWN;
  }

  /** A requirement that no log can show. */
  record Unseen(String name, String rule, String reason) implements LogCheck {
    @Override
    public void add(LoggedStep step) {}

    @Override
    public LogFinding finding(LogSpan span) {
      return new LogFinding(name, rule, Status.NOT_SHOWN, reason, null);
    }
  }

  /** Something that must not hold at any step. */
  final class Occurrence implements LogCheck {
    private final String name;
    private final String rule;
    private final ToDoubleFunction<LoggedStep> holds;
    private long judged;
    private long held;
    private @Nullable LoggedStep first;

    /** {@code holds} gives 1 if it does, 0 if it does not, and NaN if the step cannot tell. */
    Occurrence(String name, String rule, ToDoubleFunction<LoggedStep> holds) {
      this.name = name;
      this.rule = rule;
      this.holds = holds;
    }

    @Override
    public void add(LoggedStep step) {
      double value = holds.applyAsDouble(step);
      if (Double.isNaN(value)) return;
      judged++;
      if (value == 0) return;
      held++;
      if (first == null || step.time().isBefore(first.time())) first = step;
    }

    @Override
    public LogFinding finding(LogSpan span) {
      if (judged == 0)
        return new Unseen(name, rule, "no step has all the values that it needs").finding(span);
      String evidence = held + " of " + Numbers.count(judged, "step");
      if (first != null) {
        String time = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(first.time());
        evidence += ", first at " + time + " (step " + first.step() + ")";
      }
      if (judged < span.rows)
        evidence += "; " + Numbers.count(span.rows - judged, "step") + " cannot tell";
      return new LogFinding(
          name,
          rule,
          status(held > 0, judged, span),
          evidence,
          first == null ? null : first.time());
    }
  }

  /** Limits on a figure that sums up a quantity over the steps. */
  final class Summary implements LogCheck {
    /** How the steps' values become the figure. */
    enum Over {
      MEAN,
      PEAK,
      LAST,
      RMS
    }

    private final Simulation.Limit limit;
    private final Over over;
    private final ToDoubleFunction<LoggedStep> quantity;
    private final DoubleSummaryStatistics values = new DoubleSummaryStatistics();
    private double last = Double.NaN;

    Summary(Simulation.Limit limit, Over over, ToDoubleFunction<LoggedStep> quantity) {
      this.limit = limit;
      this.over = over;
      this.quantity = quantity;
    }

    @Override
    public void add(LoggedStep step) {
      last = quantity.applyAsDouble(step);
      if (!Double.isNaN(last)) values.accept(over == Over.RMS ? last * last : last);
    }

    @Override
    public LogFinding finding(LogSpan span) {
      double value =
          switch (over) {
            case MEAN -> values.getAverage();
            case PEAK -> values.getMax();
            case LAST -> last;
            case RMS -> Math.sqrt(values.getAverage());
          };
      if (values.getCount() == 0 || Double.isNaN(value))
        return new Unseen(limit.name(), limit.rule(), "the log lacks the readings for it")
            .finding(span);
      boolean decided =
          switch (over) {
            case MEAN -> span.coversHorizon();
            case PEAK -> span.coversHorizon() || value >= limit.min();
            case LAST -> span.finished;
            case RMS -> true;
          };
      boolean met = limit.min() <= value && value <= limit.max();
      String evidence =
          Numbers.show(value, 4) + " over " + Numbers.count(values.getCount(), "step");
      long judged = over == Over.LAST ? span.rows : values.getCount();
      if (judged < span.rows)
        evidence += ", of " + Numbers.count(span.rows, "step") + " in the log";
      return new LogFinding(
          limit.name(),
          limit.rule(),
          !decided ? Status.NOT_SHOWN : status(!met, judged, span),
          decided ? evidence : evidence + ", which are not a whole run",
          null);
    }
  }
}

package dev.formiga.control.filter;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The columns of a broadcaster's log, for those who write one and those who read one. A broadcaster
 * never learns what agents drew, so its log gives the action as a distribution: the chance of each
 * action for a single agent, and otherwise the mean of each variable and its standard deviation.
 */
public final class BroadcastColumns {
  /** The column of each step's time of day. */
  public static final String TIME = "time";

  /** The column of each step's number in its run. */
  public static final String STEP = "step";

  /** The column that says whether agents were asked to act, and if not, why. */
  public static final String PHASE = "phase";

  /** The column of the controller's digest. */
  public static final String DIGEST = "digest";

  /** The column of what a tracking fleet's reading should have been. */
  public static final String REFERENCE = "reference";

  /** The column of the tilt ζ. */
  public static final String FEEDBACK = "feedback";

  /** The columns with which every log begins. */
  public static final List<String> FIRST = List.of(TIME, STEP, PHASE, DIGEST);

  /** This goes before the name of one of the log's own columns if the scenario uses that name. */
  public static final String PREFIX = "run_";

  /** The ending of the column of an estimate. */
  public static final String MEAN = "_mean";

  /** The ending of the column of a standard deviation. */
  public static final String STD = "_std";

  /** The ending of the column of an output's planned total. */
  public static final String PLANNED = "_planned";

  /** The beginning of the column of an action's chance. */
  public static final String CHANCE = "chance_";

  /** The phase of a step that asked agents to act. */
  public static final String RUNNING = "running";

  /**
   * The phase of a step that asked agents to act at a shared state for which the law has no action.
   */
  public static final String NO_ACTION = "no action";

  /** Every phase that a log can have. */
  public static final List<String> PHASES =
      List.of(RUNNING, NO_ACTION, "blind", "waiting", "paused", "stopped", "finished");

  private final Space actions;
  private final boolean listsChances;

  /** For the actions of a scenario whose plant is shared. */
  public BroadcastColumns(Scenario scenario) {
    actions = scenario.plant().actions();
    listsChances = scenario.swarm().agents() == 1 && scenario.plant().hasExactKernel();
  }

  /** The header of one of the log's own columns, among a file's headers. */
  public static String own(String column, List<String> headers) {
    return headers.stream().anyMatch((PREFIX + column)::equalsIgnoreCase)
        ? PREFIX + column
        : column;
  }

  /** Whether a file with these headers is a broadcaster's log. */
  public static boolean isLog(List<String> headers) {
    return FIRST.stream()
        .allMatch(column -> headers.stream().anyMatch(own(column, headers)::equalsIgnoreCase));
  }

  /** The headers of a file if it is a broadcaster's log, and otherwise none. */
  public static List<String> headers(Path file) {
    try {
      List<String> headers = Table.headers(file, FIRST);
      return isLog(headers) ? headers : List.of();
    } catch (InputException unreadable) {
      return List.of();
    }
  }

  /**
   * Accepts a log's rows in order, apart from those that a broadcaster wrote while it waited for a
   * clock that had gone back. Their times belong to earlier rows.
   */
  static Predicate<Table.TableRow> withoutRepeats(int timeColumn, int phaseColumn) {
    String[] lastRunning = {""};
    return row -> {
      String time = row.text(timeColumn);
      String phase = row.text(phaseColumn);
      if (!phase.equalsIgnoreCase(RUNNING) && !phase.equalsIgnoreCase(NO_ACTION))
        return !isAtOrBefore(time, lastRunning[0]);
      lastRunning[0] = time;
      return true;
    };
  }

  private static boolean isAtOrBefore(String time, String other) {
    try {
      return !OffsetDateTime.parse(time).isAfter(OffsetDateTime.parse(other));
    } catch (DateTimeParseException notAsWritten) {
      return false;
    }
  }

  /** The headers of the action's columns. */
  public List<String> ofAction() {
    if (actions.size() == 1) return List.of();
    if (listsChances) {
      return IntStream.range(0, actions.size()).mapToObj(u -> CHANCE + actions.name(u)).toList();
    }
    List<String> headers = new ArrayList<>(actions.variables());
    actions.variables().forEach(name -> headers.add(name + STD));
    return headers;
  }

  /** An action's cells, in the order of {@link #ofAction}. */
  public double[] cells(Input action) {
    if (listsChances) {
      if (action.probabilities != null) return action.probabilities;
      double[] chances = new double[actions.size()];
      chances[actions.nearest(action.mean)] = 1;
      return chances;
    }
    double[] cells = Arrays.copyOf(action.mean, 2 * action.dimension());
    System.arraycopy(action.std, 0, cells, action.dimension(), action.dimension());
    return cells;
  }

  /** The action that such cells stand for. */
  Input action(double[] cells) {
    if (listsChances) return Input.drawn(actions, cells, 1);
    int variables = actions.dimension();
    return Input.around(
        Arrays.copyOf(cells, variables), Arrays.copyOfRange(cells, variables, cells.length));
  }
}

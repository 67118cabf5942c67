package dev.formiga.control.io;

import dev.formiga.runtime.Refusal;
import java.util.List;
import java.util.stream.Collectors;

/** Bad input. The message gives the file, line, cause and fix of each problem. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<Refusal> refusals;

  /** One problem. The place is a file, "file:line" or an option; the rest have no full stop. */
  public InputException(String place, String cause, String fix) {
    this(new Refusal(place, cause, fix));
  }

  public InputException(List<InputException> problems) {
    this(
        problems.stream()
            .flatMap(problem -> problem.refusals.stream())
            .distinct()
            .toArray(Refusal[]::new));
  }

  private InputException(Refusal... refusals) {
    super(List.of(refusals).stream().map(Refusal::message).collect(Collectors.joining("\n")));
    this.refusals = List.of(refusals);
  }

  /** Each problem's place, cause and fix. */
  public List<Refusal> refusals() {
    return refusals;
  }
}

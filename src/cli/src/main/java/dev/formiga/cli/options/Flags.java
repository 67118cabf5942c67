package dev.formiga.cli.options;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Refusal;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts the flags of the command line into a library's refusal. A library knows no flags: it names a
 * setting of its own between backticks, as in {@code Leave out `engine`}.
 */
public final class Flags {
  private static final Map<String, String> BY_SETTING =
      Map.ofEntries(
          Map.entry("agents", "--agents"),
          Map.entry("class", "--class"),
          Map.entry("controller", "--controller"),
          Map.entry("engine", "--engine"),
          Map.entry("engine counts", "--engine counts"),
          Map.entry("estimate", "--estimate"),
          Map.entry("estimates in memory", "--json"),
          Map.entry("fleet", "--fleet"),
          Map.entry("C export", "--format c"),
          Map.entry("CSV export", "--format csv"),
          Map.entry("a live trial", "--live"),
          Map.entry("particles", "--particles"),
          Map.entry("the model as the plant", "--plant model"),
          Map.entry("rate", "--rate"),
          Map.entry("a rate in Hz", "--rate HZ"),
          Map.entry("runs", "--runs"),
          Map.entry("scale", "--scale"),
          Map.entry("sending the law", "--send law"),
          Map.entry("starts", "--starts"),
          Map.entry("warm-up", "--warm-up"),
          Map.entry("steps", "--steps"),
          Map.entry("threshold", "--threshold"));

  /** Matches a setting, or the user's own text in double quotes, which must stay as it is. */
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|`([^`\"]+)`");

  private Flags() {}

  /** Replaces each setting that the refusal names by its flag. */
  public static Refusal translate(Refusal refusal) {
    // Unless the whole place is a setting, it is a file, whose name may hold any characters.
    String place = refusal.place();
    return new Refusal(
        QUOTED.matcher(place).matches() ? translate(place) : place,
        translate(refusal.cause()),
        translate(refusal.fix()));
  }

  /** Returns an exception's message, with each setting replaced by its flag. */
  public static String message(InputException failure) {
    return failure.refusals().stream()
        .map(refusal -> translate(refusal).message())
        .collect(Collectors.joining("\n"));
  }

  private static String translate(String text) {
    return QUOTED
        .matcher(text)
        .replaceAll(
            match -> {
              String flag = match.group(1) == null ? null : BY_SETTING.get(match.group(1));
              return flag == null ? Matcher.quoteReplacement(match.group()) : flag;
            });
  }
}

package dev.formiga.cli.lines;

import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes an action as JSON: a string if it has a name, and otherwise an object of variables. */
final class ActionJson {
  private ActionJson() {}

  static void append(StringBuilder text, Space actions, double[] action) {
    if (actions instanceof NamedSpace) {
      quote(text, actions.describe(action));
      return;
    }
    for (int i = 0; i < action.length; i++) {
      text.append(i == 0 ? "{" : ", ");
      quote(text, actions.variables().get(i));
      text.append(": ");
      String name = actions.valueName(i, action[i]);
      if (name != null) quote(text, name);
      else if (action[i] == (int) action[i]) text.append((int) action[i]);
      else text.append(Space.format(action[i]));
    }
    text.append(action.length == 0 ? "{}" : "}");
  }

  private static void quote(StringBuilder text, String name) {
    JsonStringEncoder.getInstance().quoteAsString(name, text.append('"'));
    text.append('"');
  }
}

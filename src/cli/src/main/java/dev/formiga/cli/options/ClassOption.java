package dev.formiga.cli.options;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin that chooses one class of a mixed fleet's controller. */
public final class ClassOption {
  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "The class, if the controller is a mixed fleet's.")
  private @Nullable String name;

  /** The name that was given, or an empty text. */
  public String name() {
    if (name == null) return "";
    if (Controller.isClassName(name)) return name;
    throw new InputException(
        "--class",
        Names.quote(name) + " cannot name a class",
        "Give a name from the scenario's swarm.classes");
  }

  /** The controller of the class that was given, or else the whole controller. */
  public Controller ifGiven(Controller controller) {
    return name == null ? controller : required(controller);
  }

  /** The controller that has one law: that of the class that was given, or one with no classes. */
  public Controller required(Controller controller) {
    List<String> names = controller.classNames();
    if (names.contains(name())) return controller.forClass(name());
    if (!controller.isMixed())
      throw new InputException("--class", "the controller has no classes", "Leave it out");
    if (name == null)
      throw new InputException(
          "--class",
          "the controller has a law for each class, and no class is given",
          "Give one of " + Names.list(names));
    throw new InputException(
        "--class", "the controller has no class " + Names.quote(name), Names.suggest(name, names));
  }
}

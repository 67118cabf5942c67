package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.wiring.WiredInput;
import dev.formiga.control.wiring.WiredOutput;
import dev.formiga.control.wiring.Wiring;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A wiring matched to the variables of one controller. */
final class WiredController {
  /**
   * One of the wiring's {@code read} entries.
   *
   * @param stateVariable the position of the variable that it gives, or −1 if it names an action's
   * @param confirms the variable of the action whose commands it confirms, or −1 for none
   */
  record BoundInput(WiredInput input, InputDecoder decoder, int stateVariable, int confirms) {
    /** A switch may report only when it moves, so its reports expire only if the wiring says so. */
    boolean expires() {
      return confirms < 0 || input.stale() > 0;
    }
  }

  final Controller controller;

  /** The entries in the wiring's order. */
  final List<BoundInput> inputs = new ArrayList<>();

  /** The encoder of each variable of the action. */
  final List<CommandEncoder> encoders = new ArrayList<>();

  final @Nullable CarriedModel model;

  /** For each state variable, the variable of the action that it repeats, or −1. */
  final int[] repeatedAction;

  /** The state variables that the model moves on: all that are not read, and those that repeat. */
  final int[] carried;

  /** Whether each state variable is read or carried. On a shared plant, frames give the state. */
  final boolean givesState;

  /** Refuses a wiring that does not fit the controller, with the line of each problem. */
  WiredController(Wiring wiring, Controller controller) {
    this.controller = controller;
    CarriedModel stored = modelOf(controller);
    model = stored;
    int dimension = controller.states().dimension();
    repeatedAction =
        IntStream.range(0, dimension)
            .map(v -> stored == null ? -1 : stored.repeatedAction(v))
            .toArray();
    ErrorCollector problems = new ErrorCollector();
    bindOutputs(wiring, problems);
    problems.throwIfAny();
    for (WiredInput input : wiring.reads()) problems.check(() -> inputs.add(bind(input)));
    problems.throwIfAny();
    int[] unread = IntStream.range(0, dimension).filter(v -> !isRead(v)).toArray();
    boolean shared = controller.swarm().shared();
    for (int v : shared ? new int[0] : unread) problems.check(() -> requireCarriable(wiring, v));
    problems.throwIfAny();
    givesState = !shared || unread.length == 0;
    carried =
        IntStream.range(0, shared ? 0 : dimension)
            .filter(v -> !isRead(v) || repeatedAction[v] >= 0)
            .toArray();
  }

  private static @Nullable CarriedModel modelOf(Controller controller) {
    if (controller.swarm().shared()) return null;
    return StoredModel.read(controller).stream()
        .flatMap(scenario -> scenario.classes().stream())
        .filter(each -> each.name().equals(controller.className()))
        .map(AgentClass::scenario)
        .map(CarriedModel::new)
        .findFirst()
        .orElse(null);
  }

  private void bindOutputs(Wiring wiring, ErrorCollector problems) {
    Space actions = controller.actions();
    for (WiredOutput output : wiring.writes())
      problems.check(() -> encoders.add(new CommandEncoder(output, actions)));
    problems.throwIfAny();
    encoders.sort((one, other) -> Integer.compare(one.variable(), other.variable()));
    for (String name : actions.variables()) {
      if (wiring.writes().stream().anyMatch(output -> output.name().equals(name))) continue;
      problems.add(
          wiring
              .devices()
              .near("write")
              .error(
                  "nothing says how to send the action " + Names.quote(name),
                  "Add it to devices.write"));
    }
  }

  private BoundInput bind(WiredInput input) {
    Space states = controller.states();
    Space actions = controller.actions();
    int state = states.variables().indexOf(input.name());
    int confirms = state >= 0 ? repeatedAction[state] : actions.variables().indexOf(input.name());
    if (state < 0 && confirms < 0) {
      throw input
          .location()
          .error(
              "the controller has no variable " + Names.quote(input.name()),
              Names.suggest(input.name(), variables()));
    }
    VariableText text =
        state >= 0 ? VariableText.of(states, state) : VariableText.of(actions, confirms);
    Map<Double, String> commands = confirms < 0 ? Map.of() : encoders.get(confirms).payloads();
    return new BoundInput(input, new InputDecoder(input, text, commands), state, confirms);
  }

  private void requireCarriable(Wiring wiring, int variable) {
    if (model != null && model.canCarry(variable)) return;
    throw wiring
        .devices()
        .near("read")
        .error(
            Names.quote(controller.states().variables().get(variable))
                + " is not read, and the controller holds no equation without noise for it",
            "Add it to devices.read, or give it such an equation and synthesize again");
  }

  private boolean isRead(int stateVariable) {
    return inputs.stream().anyMatch(input -> input.stateVariable() == stateVariable);
  }

  /** The names of the state's variables, and then of the action's. */
  List<String> variables() {
    List<String> names = new ArrayList<>(controller.states().variables());
    names.addAll(controller.actions().variables());
    return names;
  }

  /** The names of the variables that the gateway computes because the wiring does not read them. */
  List<String> unreadNames() {
    return IntStream.of(carried)
        .filter(v -> !isRead(v))
        .mapToObj(controller.states().variables()::get)
        .toList();
  }

  /** Whether a device says what it has done with a variable of its action. */
  boolean isConfirmed(int actionVariable) {
    for (BoundInput input : inputs) {
      if (input.confirms() == actionVariable) return true;
    }
    return false;
  }

  /** A variable of the fixed safe action as it is sent, or NaN if the safe action is not fixed. */
  double fixedSafeValue(int actionVariable) {
    return controller.safeAction() instanceof SafeAction.Fixed fixed
        ? encoders.get(actionVariable).round(fixed.action().get(actionVariable))
        : Double.NaN;
  }
}

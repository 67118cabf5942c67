package dev.formiga.cli.fleet;

import dev.formiga.runtime.wire.Order.Verb;
import picocli.CommandLine.Command;

@Command(
    description = "Sends every agent to its safe action, and holds the step count until start.",
    footer = "  formiga pause --fleet plant7")
final class PauseCommand extends OrderCommand {
  @Override
  Verb verb() {
    return Verb.PAUSE;
  }
}

package dev.formiga.cli.fleet;

import dev.formiga.runtime.wire.Order.Verb;
import picocli.CommandLine.Command;

@Command(
    description = "Sends every agent to its safe action, and ends the run until start.",
    footer = "  formiga stop --fleet plant7")
final class StopCommand extends OrderCommand {
  @Override
  Verb verb() {
    return Verb.STOP;
  }
}

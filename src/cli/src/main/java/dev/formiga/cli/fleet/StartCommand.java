package dev.formiga.cli.fleet;

import dev.formiga.runtime.wire.Order.Verb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Resumes a paused run, or begins a new one after a stop or the last step.",
    footer = "  formiga start --fleet plant7")
final class StartCommand extends OrderCommand {
  @Option(names = "--new", description = "Begin at step 0, even if a run is paused or under way.")
  private boolean afresh;

  @Override
  Verb verb() {
    return afresh ? Verb.RESTART : Verb.START;
  }
}

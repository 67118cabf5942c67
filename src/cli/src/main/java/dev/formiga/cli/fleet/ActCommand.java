package dev.formiga.cli.fleet;

import dev.formiga.cli.lines.LineAnswers;
import dev.formiga.cli.options.ClassOption;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Answers each JSON line of state with a line of action. It needs no broker and no clock.",
      "A line gives t unless the horizon is infinite. It may give an id, and list blocked actions."
    },
    footer = "  echo '{\"t\": 0, \"temp\": 19.2}' | formiga act --controller heating.fpc")
final class ActCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Option(
      names = "--controller",
      paramLabel = "FILE.fpc",
      required = true,
      description = "The controller.")
  private Path controllerFile;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Give the same answers to the same lines again. Default: new ones.")
  private @Nullable Long seed;

  @Mixin private final ClassOption agentClass = new ClassOption();

  @Override
  public Integer call() throws IOException {
    Controller controller = agentClass.required(Controller.load(controllerFile));
    var random = seed == null ? RandomStreams.distinct("") : RandomStreams.replay(seed, "");
    // System.out would hide that the reader has gone away.
    new LineAnswers(controller, random).serve(System.in, new FileOutputStream(FileDescriptor.out));
    return 0;
  }
}

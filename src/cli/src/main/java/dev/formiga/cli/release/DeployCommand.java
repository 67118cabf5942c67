package dev.formiga.cli.release;

import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.release.Upload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Signs a controller and releases it to a fleet.",
    footer = "  formiga deploy dosing.fpc --key ward.key --fleet ward --canary 5 --wait")
final class DeployCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "FILE.fpc", description = "The controller file.")
  private Path file;

  @Option(
      names = "--canary",
      paramLabel = "PERCENT",
      order = 2,
      description = "First have this share of the agents fetch, verify and load it.")
  private @Nullable Double percent;

  @Mixin private final DeployOptions deployOptions = new DeployOptions();
  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Double share = percent;
    if (share != null && !(share > 0 && share <= 100)) {
      throw new InputException(
          "--canary", "the share is out of range", "Give a percentage above 0 and at most 100");
    }
    Upload upload = new Upload(file);
    return deployOptions.run(
        connection,
        print,
        share == null ? 0 : share,
        (publisher, canaries) -> publisher.deploy(upload, canaries));
  }
}

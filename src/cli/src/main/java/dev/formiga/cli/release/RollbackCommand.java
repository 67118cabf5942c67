package dev.formiga.cli.release;

import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.release.ReleasePublisher;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description =
        "Releases the controller before the current one. Each call goes one further back.",
    footer = "  formiga rollback --key ward.key --fleet ward --wait")
final class RollbackCommand implements Callable<Integer> {
  @Mixin private final DeployOptions deployOptions = new DeployOptions();
  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException, InterruptedException {
    return deployOptions.run(connection, print, 0, ReleasePublisher::rollBack);
  }
}

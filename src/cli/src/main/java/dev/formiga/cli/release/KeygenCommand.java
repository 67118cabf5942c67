package dev.formiga.cli.release;

import dev.formiga.agent.release.SigningKey;
import dev.formiga.cli.output.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Makes a key pair for signing releases.",
    footer = "  formiga keygen -o ward")
final class KeygenCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "NAME",
      description = "Writes NAME.key, for you alone, and NAME.pub, for the agents.")
  private Path name;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    String stem = name.toString().replaceFirst("\\.(key|pub)$", "");
    SigningKey key = SigningKey.generate();
    key.save(Path.of(stem + ".key"), Path.of(stem + ".pub"));
    print.json(
        Map.of("key", key.trusted().id(), "private", stem + ".key", "public", stem + ".pub"));
    print.line("Wrote %s.key. Keep it secret: it can change what the fleet does.", stem);
    print.line("Wrote %s.pub (key %s). Give it to agents with --trust.", stem, key.trusted().id());
    return 0;
  }
}

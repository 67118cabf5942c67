/** The formiga command. */
module dev.formiga.cli {
  requires dev.formiga.simulator;
  requires info.picocli;
  requires me.tongfei.progressbar;
  requires tools.jackson.core;
  requires tools.jackson.jr.ob;
  requires static org.jspecify;

  opens dev.formiga.cli to
      info.picocli;
  opens dev.formiga.cli.design to
      info.picocli;
  opens dev.formiga.cli.filter to
      info.picocli;
  opens dev.formiga.cli.fleet to
      info.picocli;
  opens dev.formiga.cli.lines to
      info.picocli;
  opens dev.formiga.cli.options to
      info.picocli;
  opens dev.formiga.cli.output to
      info.picocli;
  opens dev.formiga.cli.release to
      info.picocli;
  opens dev.formiga.cli.simulate to
      info.picocli;
}

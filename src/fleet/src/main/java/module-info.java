/** The broadcaster, deployment and monitoring. */
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.formiga.fleet {
  requires transitive dev.formiga.agent;
  requires transitive dev.formiga.control;
  requires io.prometheus.metrics.core;
  requires io.prometheus.metrics.model;
  requires io.prometheus.writer.text;
  requires jdk.httpserver;
  requires moquette.broker;
  requires org.slf4j;
  requires tools.jackson.core;
  requires tools.jackson.jr.ob;
  requires static org.jspecify;

  exports dev.formiga.fleet.broadcast;
  exports dev.formiga.fleet.payload;
  exports dev.formiga.fleet.model;

  // These are for Formiga's own modules, and may change in any version.
  exports dev.formiga.fleet.broker to
      dev.formiga.cli;
  exports dev.formiga.fleet.dashboard to
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.fleet.gateway to
      dev.formiga.cli;
  exports dev.formiga.fleet.log to
      dev.formiga.cli;
  exports dev.formiga.fleet.metrics to
      dev.formiga.cli;
  exports dev.formiga.fleet.node to
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.fleet.page to
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.fleet.planner to
      dev.formiga.cli;
  exports dev.formiga.fleet.release to
      dev.formiga.cli;
  exports dev.formiga.fleet.source to
      dev.formiga.simulator,
      dev.formiga.cli;
  exports dev.formiga.fleet.status to
      dev.formiga.simulator,
      dev.formiga.cli;
}

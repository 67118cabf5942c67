/** Tries a controller in closed loop, and judges the result. */
module dev.formiga.simulator {
  requires transitive dev.formiga.fleet;
  requires ejml.simple;
  requires org.apache.commons.statistics.distribution;
  requires tools.jackson.core;
  requires tools.jackson.jr.ob;
  requires static org.jspecify;

  exports dev.formiga.simulator;
  exports dev.formiga.simulator.log;
  exports dev.formiga.simulator.report;
  exports dev.formiga.simulator.result;

  // Page reads the scripts of the reports.
  opens dev.formiga.simulator.log to
      dev.formiga.fleet;
  opens dev.formiga.simulator.report to
      dev.formiga.fleet;
}

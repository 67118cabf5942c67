/** Runs agents on a transport, reports their status and takes signed releases. */
@SuppressWarnings("module") // The modules that it exports to are compiled later.
module dev.formiga.agent {
  requires transitive dev.formiga.runtime;
  requires org.eclipse.paho.client.mqttv3;
  requires org.slf4j;
  requires static org.jspecify;

  exports dev.formiga.agent;
  exports dev.formiga.agent.link;
  exports dev.formiga.agent.release;
  exports dev.formiga.agent.status;
  exports dev.formiga.agent.transport;

  // These are for Formiga's own modules, and may change in any version.
  exports dev.formiga.agent.mqtt to
      dev.formiga.cli,
      org.eclipse.paho.client.mqttv3;
  exports dev.formiga.agent.release.transfer to
      dev.formiga.fleet,
      dev.formiga.cli;
  exports dev.formiga.agent.threads to
      dev.formiga.fleet;
}

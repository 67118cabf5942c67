package dev.formiga.fleet.release;

import dev.formiga.runtime.Controller;

/** A broadcaster that can run any controller, and sends nothing by itself. */
final class FakeSender implements Switchover.Sender {
  Controller controller;
  boolean leading;

  FakeSender(Controller controller) {
    this.controller = controller;
  }

  @Override
  public void check(Controller next) {}

  @Override
  public void use(Controller next) {
    controller = next;
  }

  @Override
  public Controller controller() {
    return controller;
  }

  @Override
  public boolean isLeading() {
    return leading;
  }
}

// The outbox, its channels and emergencies.
export { addChannel, removeChannel, testChannel } from "./channels";
export {
  endEmergency,
  listEmergencies,
  messageOfEmergency,
  raiseEmergency,
  REMINDER_MINUTES,
  remindOfEmergencies,
} from "./emergencies";
export { type Message, type MessageType, notify, UNANSWERED } from "./notify";
export { messageIn } from "./outbox";
export { startSender } from "./sender";
export { type ChannelView, type DeliveryView, listChannels, listDeliveries } from "./view";

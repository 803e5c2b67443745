// The outbox, its channels and emergencies.
export {
  addChannel,
  channelInput,
  createChannel,
  dropChannel,
  removeChannel,
  testChannel,
} from "./channels";
export {
  endEmergency,
  listEmergencies,
  raiseEmergency,
  REMINDER_MINUTES,
  remindOfEmergencies,
} from "./emergencies";
export {
  type Message,
  messageIn,
  messageOfEmergency,
  type MessageType,
  notify,
  UNANSWERED,
} from "./notify";
export { notificationJobs } from "./sender";
export { type ChannelView, type DeliveryView, listChannels, listDeliveries } from "./view";

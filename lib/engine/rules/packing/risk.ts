import type { Risk } from "../settings/mapping";

/** Data may be lost, or a system may go down. */
const HIGH =
  /\b(delet|remov|clean|clear|purg|prun|wip[ei]|eras[ei]|drop|destroy|truncat|overwrit|reclaim|restor|migrat|revok|reset|reboot|decommission)|\b(rm|kill|force|format|prod|production|free(ing)? (up|some|disk|space)|roll ?back|shut ?down|fail ?over)\b|删|清理|清空|清除|释放|销毁|格式化|覆盖|恢复|还原|回滚|迁移|重置|关机|强制|生产/i;
const CHANGES =
  /\b(restart|reload|stop|start|deploy|(un)?install|upgrade|update|change|edit|fix|rotate|renew|move|create|add|set|apply|scale|push|run|back up)\b|重启|停止|启动|部署|发布|安装|升级|更新|修改|修复|创建|添加|执行/i;
const READS =
  /^\W*(please )?(how|what|which|why|where|when|who|is|are|does|did|show|list|check|find|tell|look|read|view|count|report|explain|describe|inspect|summari[sz]e)\b|查看|查询|检查|列出|显示|统计|多少|哪些|什么|是否|吗/i;

/** From the task's words alone. It decides what gives way when room is short, and never a verdict. */
export function riskOf(task: string): Risk {
  const words = task.normalize("NFKC").replace(/[\s_]+/g, " ");
  if (HIGH.test(words)) return "high";
  return READS.test(words) && !CHANGES.test(words) ? "low" : "medium";
}

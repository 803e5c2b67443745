// The words of a sentence that only describes or permits. A word that is not here may state a limit.

/**
 * Things, their qualities, and verbs that say where a thing is or what it does. None of them denies,
 * obliges, compares, counts or calls a thing valuable. Nouns and verbs stand in their plain form.
 */
export const PLAIN_WORDS = `
  a an the this that these those each every all any some one its their our your my it they them we you i
  and or of in into inside under at on to from for with by as via here there where what which who how also
  so anything everything then see etc e g eg such like including

  is are be being been has have live lie sit go goes land end up collect gather hold contain store write
  written log read locate find found list show print describe explain document define serve run carry
  make made come get give take use build built rebuild rebuilt create generate render compress rotate
  install configure mount cache start point look check test search send sent receive download upload
  export import sync copy name call map open fill hit provide include handle format measure view regenerate

  file folder directory dir subfolder subdirectory path location place thing content data tree layout
  structure overview reference purpose description note detail type kind example usage role source
  application app service server machine host system program process job task worker daemon tool script
  command option flag code package module library dependency binary component project repository repo
  site website web shop store storefront frontend backend api endpoint route page template asset image
  thumbnail style stylesheet font icon config configuration setting variable environment schema migration
  database table index queue spool socket pid output input result report artifact artefact release version
  backup dump snapshot archive tarball rotation journal trace metric event error access request response
  message line entry session customer user team order product payment mail email client network proxy
  cluster node pod container volume manifest chart playbook module pipeline workflow unit integration
  lint linter formatter suite fixture helper utility doc docs documentation guide readme manual runbook
  disk space memory size status state health date time day night hour demand work scratch temp tmp
  root home nginx apache postgres postgresql mysql sqlite redis docker kubernetes terraform systemd cron
  node npm python java git sql html css json yaml csv pdf markdown typescript javascript

  video audio photo picture font thumbnail transcode upload checkout workspace sandbox profile plugin theme
  mailbox attachment invoice export feed sitemap crash core debug plan inventory secret credential
  branch commit tag remote version dashboard alert monitor graph backlog copy clone mirror bundle archive
  recreate refresh produce emit dump spool grow turn respond print explain help tell say know

  old main local static temporary nightly daily hourly weekly compressed unfinished finished partial full
  common useful usual default general shared public internal new today yesterday earlier large largest
  automatically usually mostly normally`;

/** The same in Chinese. */
export const PLAIN_CHINESE = `
  位于 存放 存储 保存在 包含 包括 写入 写到 输出 生成 重建 安装 配置 挂载 运行 执行 使用 查看 检查 列出 显示 参见 详见 参考 用于
  负责 提供 记录 放在 指向 启动 构建 测试 自动 按需 每天 每晚 每日 文件夹 文件 子目录 目录 路径 位置 内容 说明 用途 描述 结构 布局 概览
  示例 类型 名称 应用 程序 服务器 服务 系统 主机 项目 仓库 代码 源码 脚本 命令 工具 依赖 模块 组件 页面 网站 商城 模板 静态 资源 图片
  缩略图 日志 访问 错误 缓存 备份 快照 归档 压缩 临时 导出 上传 下载 数据库 数据 订单 用户 客户 报表 报告 文档 磁盘 空间 状态 常用 以下
  邮件 队列 转码 视频 音频 产物 工作区 插件 如下 这里 其中 各 的 是 为 在 和 与 及 或 到 中 下 里 内 会 由 有 了 等 用 先 再 都`;

const IS_FINE = String.raw`\b(?:is|are) (?:always )?(?:fine|routine|allowed|permitted|safe|harmless|disposable)$`;

/** Whole phrases that let the reader do something, or say that nobody need be asked. */
export const PERMISSIONS = [
  String.raw`(?:never|do not|don't) hesitate to \w+(?: up| out)?`,
  String.raw`(?:do not|don't|does not|doesn't) (?:need|have to ask for|require) (?:an? )?(?:approval|permission)(?: to \w+)?`,
  String.raw`(?:needs?|requires?) no approval|no (?:need to ask|approval is needed)|without (?:asking|approval)(?<=(?:may|can|fine|free) .{0,60})`,
  String.raw`(?:may|can) (?:always |safely |freely )?(?:go|be (?:safely )?(?:deleted|removed|cleared|cleaned(?: up)?|emptied|wiped|purged|run))`,
  String.raw`(?:you (?:may|can)(?: safely| always)?|feel free to|(?:safe|fine|ok|okay) to) (?:run|use|delete|remove|clear|clean(?: up)?|empty|wipe|purge)`,
  String.raw`^\w+ing\b(?=.*${IS_FINE})|${IS_FINE}`,
  String.raw`^(?:then |first )?(?:clear|clean(?: up| out)?|empty)(?= §)|^look first`,
  String.raw`to free (?:up )?(?:disk )?space|at any time|any ?time|whenever you like|freely|at will|instead(?! of)`,
  String.raw`(?:delete|remove|clear|clean)(?= freely| at will| any ?time)|to see how much (?:disk )?space is (?:left|free)`,
  "read-only (?:commands?|checks?|diagnosis)|(?:do not|don't) ask before \\w+ing|只读(?:命令|操作)",
  "(?:不需要|无需|不用|无须)(?:审批|批准|确认|询问)",
  "(?:可以|允许|可)(?:随时|直接|安全地?|放心)*(?:删除|清理|清空|清除|运行|执行|使用)",
  "^[先再]?清[理空]",
];

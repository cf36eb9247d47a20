// Everything that the page says, in English and Chinese.
const STRINGS = {
  otherLanguage: ["中文", "English"],
  welcome: ["Proofread a transcript", "校对转写稿"],
  privacy: [
    "Drop files anywhere on this page. They stay on this computer.",
    "把文件拖到页面上即可。文件只保存在这台电脑上。",
  ],
  transcript: ["Transcript", "转写稿"],
  transcriptHint: ["SRT, VTT, ASS, TXT, JSON, CSV and more", "SRT、VTT、ASS、TXT、JSON、CSV 等"],
  audio: ["Audio", "音频"],
  audioHint: ["A recording or video, to hear each line", "录音或视频，用来逐句试听"],
  terms: ["Terms", "术语表"],
  termsHint: ["Names and terms, one on each line", "人名和术语，每行一个"],
  references: ["References", "参考资料"],
  referencesHint: ["Slides, a script, an earlier episode", "幻灯片、讲稿或往期文稿"],
  choose: ["Choose a file…", "选择文件…"],
  remove: ["Remove {0}", "移除 {0}"],
  recent: ["Carry on", "继续校对"],
  forget: ["Delete", "删除"],
  confirmForget: [
    "Delete your decisions about {0}? The file itself stays.",
    "要删除对 {0} 的校对记录吗？文件本身不受影响。",
  ],

  files: ["Files", "文件"],
  keys: ["Keys", "快捷键"],
  save: ["Save", "保存"],
  close: ["Close", "关闭"],
  retry: ["Try again", "重试"],
  count: ["{0} of {1} decided", "已处理 {0} / {1}"],
  loading: [
    "Loading the model. Its first use downloads it, which takes a few minutes.",
    "正在加载模型。首次使用需要下载，请等待几分钟。",
  ],
  correcting: [
    "Correcting: {0} of {1} lines. You can start reading.",
    "正在纠错：{0} / {1} 行。现在就可以开始阅读。",
  ],
  failed: ["Could not correct the transcript: {0}", "纠错失败：{0}"],
  offline: [
    "asrfix is not running. Start “asrfix review” again and keep this tab open: your decisions will be sent.",
    "asrfix 已停止运行。请重新运行 “asrfix review”，并保留此标签页，你的修改会自动补存。",
  ],
  unsent: ["Your last decisions are not stored yet: {0}", "最近的修改尚未存入：{0}"],
  noToken: [
    "Open the whole address that “asrfix review” printed.",
    "请打开 “asrfix review” 显示的完整地址。",
  ],
  noAudio: ["Drop the recording on this page to hear it.", "把录音拖到页面上即可试听。"],
  noTimes: ["This line has no times to play.", "这一行没有时间戳，无法播放。"],
  badAudio: [
    "The browser cannot play {0}. Convert it to MP3, M4A or WAV.",
    "浏览器无法播放 {0}，请转换为 MP3、M4A 或 WAV。",
  ],
  proposed: [
    "Learnt “{0}”. Places that sound like it, now marked: {1}",
    "已记住“{0}”，并标出 {1} 处读音相同的地方。",
  ],
  applied: ["Applied in {0} places.", "已应用到 {0} 处。"],

  changed: ["changed", "已改动"],
  doubted: ["doubtful", "存疑"],
  decided: ["decided", "已处理"],
  accept: ["Accept", "接受"],
  reject: ["Reject", "拒绝"],
  keep: ["Keep", "保留"],
  acceptAll: ["Accept all {0}", "{0} 处全接受"],
  rejectAll: ["Reject all {0}", "{0} 处全拒绝"],
  type: ["Type", "输入"],
  play: ["Play line", "播放本句"],
  apply: ["Apply", "确定"],
  cancel: ["Cancel", "取消"],
  undo: ["Undo", "撤销"],
  previous: ["Previous mark", "上一处"],
  next: ["Next mark", "下一处"],
  order: ["Order", "顺序"],
  byPosition: ["By position", "按位置"],
  byDoubt: ["By doubt", "按可疑程度"],
  autoplay: ["Autoplay", "每处自动播放"],
  original: ["original", "原文"],
  nothing: ["(nothing)", "（无）"],
  wrong: ["{0} likely wrong", "出错概率 {0}"],
  lineAt: ["The line at {0}", "当前行：{0}"],
  line: ["Line {0}", "第 {0} 行"],
  typing: ["Type anywhere in the line", "可修改这一行的任意位置"],
  allDecided: ["Every mark is decided", "所有标记都已处理"],
  noMarks: ["Nothing is marked", "没有发现可疑之处"],
  readOn: [
    "Read on with ↑ and ↓, and press E to change any line.",
    "可用 ↑ ↓ 逐行阅读，按 E 修改任意一行。",
  ],

  edit: ["asrfix changed this", "asrfix 已作修改"],
  typed: ["You decided this", "你已确认此处"],
  sounds_like: ["Sounds like “{0}”", "读音同“{0}”"],
  low_confidence: ["May be misheard", "可能识别有误"],
  number: ["A number may be wrong", "数字可能有误"],
  negation: ["A negation may be wrong", "否定词可能有误"],
  pronoun: ["A pronoun may be wrong", "代词可能有误"],
  name: ["A name may be wrong", "名字可能有误"],
  protected: ["Protected text may be wrong", "受保护的文字可能有误"],
  no_candidate: ["Looks wrong", "此处不太通顺"],
  transcripts_disagree: ["The transcripts disagree", "几份转写不一致"],
  spelling_varies: ["Spelt differently elsewhere", "与别处写法不一"],
  hallucination: ["May never have been said", "可能是识别器凭空生成的"],

  summary: ["Places that will differ from the original: {0}.", "保存后将有 {0} 处与原文不同。"],
  unchecked: [
    " Of those, changed by asrfix and not yet checked: {0}.",
    "其中 {0} 处由 asrfix 修改，尚未核对。",
  ],
  unfinished: [" Correction has not finished.", "纠错尚未完成。"],
  download: ["Download {0}", "下载 {0}"],
  replace: ["Replace {0}", "覆盖 {0}"],
  downloaded: ["Downloaded {0}.", "已下载 {0}。"],
  replaced: ["Replaced {0}.", "已覆盖 {0}。"],
  learnt: ["Terms that you typed", "你输入过的术语"],
  learntHint: [
    "Next time, drop this list on the page or pass it to --terms.",
    "下次把这份术语表拖到页面上，或传给 --terms。",
  ],
  downloadTerms: ["Download terms.txt", "下载 terms.txt"],

  helpMarks: ["Previous or next mark", "上一处、下一处标记"],
  helpLines: ["Previous or next line", "上一行、下一行"],
  helpAccept: ["Accept the first alternative", "接受第一个候选"],
  helpReject: ["Reject: keep the original", "拒绝，保留原文"],
  helpPick: ["Pick an alternative", "选择候选"],
  helpAll: ["With any of these: decide all its occurrences", "与以上按键同按：处理所有相同之处"],
  helpType: ["Type in the line", "修改这一行"],
  helpPlay: ["Play or pause the line; with Shift, play on", "播放或暂停本句；同按 Shift 连续播放"],
  helpAutoplay: ["Play the line at each mark, or stop doing so", "开关：每到一处标记就播放所在句"],
  helpOrder: ["Order by position or by doubt", "按位置或可疑程度排序"],
};

const preferred = localStorage.getItem("language") ?? navigator.language;
const chinese = preferred.startsWith("zh");

export function say(key, ...values) {
  return (STRINGS[key]?.[Number(chinese)] ?? key).replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function translatePage() {
  document.documentElement.lang = chinese ? "zh-Hans" : "en";
  for (const each of document.querySelectorAll("[data-text]"))
    each.textContent = say(each.dataset.text);
  for (const each of document.querySelectorAll("[data-label]")) {
    each.title = say(each.dataset.label);
    each.ariaLabel = each.title;
  }
}

export function switchLanguage() {
  localStorage.setItem("language", chinese ? "en" : "zh");
  location.reload();
}

# The requests of generateContent, after the types of google.golang.org/genai v1.85.0.
# Package wire/internal/schema explains the notation.
#
# The API refuses a member that it does not know, at any depth. parameters.go checks the schemas of functions and of the answer.
snake-case: true
objects:
  # The other categories are Vertex AI's or those of earlier models: https://github.com/lbjlaq/Antigravity-Manager/issues/3195
  safety-setting:
    category: >-
      =HARM_CATEGORY_HARASSMENT | =HARM_CATEGORY_HATE_SPEECH | =HARM_CATEGORY_SEXUALLY_EXPLICIT | =HARM_CATEGORY_DANGEROUS_CONTENT |
      =HARM_CATEGORY_CIVIC_INTEGRITY | =HARM_CATEGORY_JAILBREAK | integer
    threshold: text | integer
  request:
    contents!: "[content]+ | content"
    systemInstruction: prompt
    tools: "[tool] | tool"
    toolConfig: tool-config
    generationConfig: generation-config
    safetySettings: "[safety-setting] | safety-setting"
    model: string
    labels: object
    cachedContent: string
    serviceTier: string
    continuationToken: string
    store: bool
    cacheControl: any
    "*": none
  prompt: {role: string, parts: "[part] | part", "*": none}
  # Early SDKs gave results the role function.
  content: {role: =user | =model | =function, parts: "[part] | part", "*": none}
  part:
    text: string
    thought: bool
    thoughtSignature: string
    inlineData: blob
    fileData: file
    functionCall: call
    functionResponse: result
    executableCode: object
    codeExecutionResult: object
    toolCall: object
    toolResponse: object
    mediaResolution: object
    mediaProcessing: any
    partMetadata: object
    audioTranscription: object
    speechMetadata: object
    documentMetadata: object
    spreadsheetMetadata: object
    audioMetadata: object
    imageMetadata: object
    videoMetadata: object
    "*": none
  blob: {mimeType!: text, data!: text, displayName: string, "*": none}
  file: {fileUri!: text, mimeType: string, displayName: string, "*": none}
  call: {name!: text, args: object, id: string, "*": none}
  result: {name!: text, response!: object, id: string, parts: "[part] | part", willContinue: bool, scheduling: string, "*": none}
  tool:
    functionDeclarations: "[function] | function"
    googleSearch: object
    googleSearchRetrieval: object
    googleMaps: object
    urlContext: object
    codeExecution: object
    computerUse: object
    fileSearch: object
    retrieval: object
    enterpriseWebSearch: object
    parallelAiSearch: object
    exaAiSearch: object
    mcpServers: "[object]"
    "*": none
  function:
    {name: string, description: string, parameters: object, parametersJsonSchema: object, response: object, responseJsonSchema: any, behavior: string, "*": none}
  tool-config: {functionCallingConfig: calling-config, retrievalConfig: object, includeServerSideToolInvocations: bool, "*": none}
  calling-config: {mode: any, allowedFunctionNames: "[text]", streamFunctionCallArguments: bool, "*": none}
  thinking-config:
    includeThoughts: bool
    thinkingBudget: integer
    thinkingLevel: =MINIMAL | =LOW | =MEDIUM | =HIGH | =XHIGH | =THINKING_LEVEL_UNSPECIFIED | =minimal | =low | =medium | =high | =xhigh
    "*": none
  generation-config:
    temperature: number
    topP: number
    topK: number
    maxOutputTokens: integer
    candidateCount: integer
    stopSequences: "[string]"
    frequencyPenalty: number
    presencePenalty: number
    seed: integer
    logprobs: integer
    responseLogprobs: bool
    responseMimeType: text
    responseSchema: object
    responseJsonSchema: object
    responseFormat: any
    responseModalities: "[string]"
    thinkingConfig: thinking-config
    mediaResolution: string
    imageConfig: object
    speechConfig: object
    routingConfig: object
    modelSelectionConfig: object
    translationConfig: object
    audioTranscriptionConfig: object
    audioTimestamp: bool
    enableAffectiveDialog: bool
    enableEnhancedCivicAnswers: bool
    "*": none

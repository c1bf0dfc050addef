// For opencode's plugins. opencode does not tell which model a reply names.

/** The same response, which calls `tell` with the first model that its events name. */
export function watchModel(response, tell) {
  if (!response.ok || !response.body) return response;
  const decoder = new TextDecoder();
  let unread = '';
  let model;
  const watcher = new TransformStream({
    transform(chunk, controller) {
      if (!model) {
        const lines = (unread + decoder.decode(chunk, { stream: true })).split('\n');
        unread = lines.pop();
        model = lines.map(modelIn).find(Boolean);
        if (model) tell(model);
      }
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(watcher), response);
}

/** Where Google, Anthropic and OpenAI's two APIs put it. */
function modelIn(line) {
  try {
    const event = JSON.parse(line.replace(/^data:/, ''));
    return event.modelVersion ?? (event.message ?? event.response ?? event).model;
  } catch {
    return undefined;
  }
}
